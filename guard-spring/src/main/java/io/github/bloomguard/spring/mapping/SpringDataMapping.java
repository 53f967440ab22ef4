package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.Finder.Condition;
import io.github.bloomguard.spring.mapping.Finder.Result;
import io.github.bloomguard.spring.mapping.Finder.Unusable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.query.PartTreeJpaQuery;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.query.QueryMethod;
import org.springframework.data.repository.query.RepositoryQuery;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.data.repository.query.parser.PartTree;
import org.springframework.data.repository.util.QueryExecutionConverters;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Reads Spring Data JPA repositories.
 *
 * <p>A method's name does not tell what runs: an annotation, a named query, a properties file, a fragment or a base
 * class can each replace it. So this reads the query that Spring Data actually chose. No public API exposes it, and if
 * the fields read here ever move, start-up fails rather than guess.
 */
public final class SpringDataMapping implements Mapping, Ordered {
    private static final Set<String> ID_LOOKUPS = Set.of("findById", "existsById", "findAllById");

    @Override
    public @Nullable Finder finder(Object target, Method method) {
        if (method.isDefault()
                || !(target instanceof Advised proxy)
                || !(AopProxyUtils.getSingletonTarget(target) instanceof SimpleJpaRepository<?, ?> base)) {
            return null;
        }
        Advice executor = Arrays.stream(proxy.getAdvisors())
                .map(Advisor::getAdvice)
                .filter(advice -> advice.getClass().getSimpleName().equals("QueryExecutorMethodInterceptor"))
                .findFirst()
                .orElseThrow(() -> new GuardException(
                        "this version of Spring Data is not supported. Use one that Spring Boot 3.5 or 4 manages."));
        RepositoryInformation repository = (RepositoryInformation) field(executor, "repositoryInformation");
        HibernateModel model =
                new HibernateModel(((EntityManager) field(base, "entityManager")).getEntityManagerFactory());

        if (((Map<?, ?>) field(executor, "queries")).get(method) instanceof RepositoryQuery query) {
            return query instanceof PartTreeJpaQuery
                    ? derived(method, query.getQueryMethod(), repository, model)
                    : declared(method, query.getQueryMethod(), repository, model);
        }
        if (repository.isCustomMethod(method)
                || repository.getTargetClassMethod(method).getDeclaringClass() != SimpleJpaRepository.class) {
            return null;
        }
        if (!ID_LOOKUPS.contains(method.getName())) {
            throw new GuardException("it does not look a row up by its key."
                    + " Annotate findById, existsById, findAllById or a query method instead.");
        }
        Condition id = model.id(repository.getDomainType(), keyType(method, 0, repository));
        Result result = method.getName().equals("existsById") ? Result.EXISTS : Result.ROWS;
        return new Finder(model.dataSource(), List.of(id), result, locks(method), arguments -> true);
    }

    @Override
    public int getOrder() {
        return 0;
    }

    private static Finder derived(
            Method method, QueryMethod query, RepositoryInformation repository, HibernateModel model) {
        PartTree tree = new PartTree(method.getName(), repository.getDomainType());
        if (tree.isDelete()) {
            throw writes();
        }
        if (tree.stream().count() > 1) {
            throw new GuardException("a query with Or can find rows that do not have the key."
                    + " Split it into one method for each key.");
        }
        List<Condition> conditions = new ArrayList<>();
        int bound = 0;
        for (Part part : tree.getParts()) {
            String path = pathOf(part);
            if (part.getType() != Part.Type.SIMPLE_PROPERTY && part.getType() != Part.Type.IN) {
                conditions.add(new Unusable("the condition on '" + path + "' is "
                        + part.getType().name()
                        + ", which is not an equality. Guard a method that compares the key with Is, Equals or In."));
            } else if (part.shouldIgnoreCase() != Part.IgnoreCaseType.NEVER) {
                conditions.add(new Unusable("IgnoreCase on '" + path
                        + "' is not supported. Store the key in one case and look it up exactly."));
            } else {
                int parameter =
                        query.getParameters().getBindableParameter(bound).getIndex();
                conditions.add(model.attribute(
                        repository.getDomainType(), path, parameter, keyType(method, parameter, repository)));
            }
            bound += part.getNumberOfArguments();
        }
        if (conditions.isEmpty()) {
            throw new GuardException("the query has no condition. Guard a method that looks rows up by a key.");
        }
        Result result = tree.isCountProjection()
                ? Result.COUNT
                : tree.isExistsProjection()
                        ? Result.EXISTS
                        : isWrapper(valueType(method)) ? Result.CONTAINER : Result.ROWS;
        return new Finder(
                model.dataSource(),
                conditions,
                result,
                query.isStreamQuery() || locks(method),
                new KnownSorts(model.sortable(repository.getDomainType())));
    }

    private static Finder declared(
            Method method, QueryMethod query, RepositoryInformation repository, HibernateModel model) {
        if (query.isModifyingQuery()) {
            throw writes();
        }
        Query annotation = AnnotatedElementUtils.findMergedAnnotation(method, Query.class);
        String text = annotation == null ? "" : annotation.value();
        Class<?> domain = repository.getDomainType();
        Class<?> row = repository.getReturnedDomainClass(method);
        // A sort applies to the query's first entity or, in SQL, to its columns.
        boolean sortsDomain = annotation != null
                && !annotation.nativeQuery()
                && row == domain
                && text.matches(
                        "(?is)\\s*(select\\s+\\w+\\s+)?from\\s+" + Pattern.quote(model.nameOf(domain)) + "\\s.*");
        return new Finder(
                model.dataSource(),
                List.of(),
                resultOf(method, row, text),
                query.isStreamQuery() || locks(method),
                new KnownSorts(sortsDomain ? model.sortable(domain) : Set.of()));
    }

    /** The text is empty for a named query. */
    private static Result resultOf(Method method, Class<?> row, String text) {
        Result rows = isWrapper(valueType(method)) ? Result.CONTAINER : Result.ROWS;
        if (row.isAnnotationPresent(Entity.class)) {
            return rows;
        }
        Result count = method.getName().matches("count([A-Z].*)?") ? Result.COUNT : Result.UNKNOWN;
        return switch (QueryShape.of(text)) {
            case ROWS -> rows;
            case GROUPS -> Result.CONTAINER;
            case EXISTS -> Result.EXISTS;
            case COUNT -> count;
            case UNKNOWN -> text.isEmpty() ? count : Result.UNKNOWN;
        };
    }

    private static boolean locks(Method method) {
        return AnnotatedElementUtils.hasAnnotation(method, Lock.class);
    }

    /** By reflection, since {@code PropertyPath} is in another package from Spring Data 4 on. */
    private static String pathOf(Part part) {
        return (String) call(call(part, "getProperty"), "toDotPath");
    }

    private static Object call(Object object, String name) {
        Method method = ClassUtils.getMethod(object.getClass(), name);
        ReflectionUtils.makeAccessible(method);
        return Objects.requireNonNull(ReflectionUtils.invokeMethod(method, object));
    }

    private static Object field(Object object, String name) {
        return Objects.requireNonNull(new DirectFieldAccessor(object).getPropertyValue(name));
    }

    private static Class<?> keyType(Method method, int parameter, RepositoryInformation repository) {
        ResolvableType type = ResolvableType.forMethodParameter(method, parameter, repository.getRepositoryInterface());
        if (type.isArray()) {
            type = type.getComponentType();
        } else if (Iterable.class.isAssignableFrom(type.toClass())) {
            type = type.as(Iterable.class).getGeneric();
        }
        return ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    }

    private static Class<?> valueType(Method method) {
        ResolvableType type = ResolvableType.forMethodReturnType(method);
        return ClassUtils.resolvePrimitiveIfNecessary(
                (type.toClass() == CompletableFuture.class ? type.getGeneric() : type).toClass());
    }

    private static boolean isWrapper(Class<?> type) {
        return type.isArray()
                || type.getName().startsWith("java.util.")
                || Iterable.class.isAssignableFrom(type)
                || QueryExecutionConverters.supports(type);
    }

    private static GuardException writes() {
        return new GuardException("it changes rows, and only lookups can be guarded. Remove the annotation.");
    }
}
