package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.Finder.Condition;
import io.github.bloomguard.spring.mapping.Finder.Result;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.QueryRewriter;
import org.springframework.data.jpa.repository.query.PartTreeJpaQuery;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.query.QueryMethod;
import org.springframework.data.repository.query.RepositoryQuery;

/**
 * Reads Spring Data JPA repositories.
 *
 * <p>A method's name does not tell what runs: an annotation, a named query, a properties file, a fragment or a base
 * class can each replace it. So this reads the query that Spring Data actually chose. No public API exposes it, and if
 * the fields read here ever move, start-up fails rather than guess.
 */
public final class SpringDataMapping implements Mapping, Ordered {
    @Override
    public @Nullable Finder finder(Object target, Method method) {
        if (method.isDefault()
                || !(target instanceof Advised proxy)
                || !(AopProxyUtils.getSingletonTarget(target) instanceof SimpleJpaRepository<?, ?> base)) {
            return null;
        }
        Advice executor = RepositoryMethod.executorOf(proxy)
                .orElseThrow(() -> new GuardException(
                        "this version of Spring Data is not supported. Use one that Spring Boot 3.5 or 4 manages."));
        RepositoryInformation repository = (RepositoryInformation) Fields.read(executor, "repositoryInformation");
        HibernateModel model =
                new HibernateModel(((EntityManager) Fields.read(base, "entityManager")).getEntityManagerFactory());

        if (((Map<?, ?>) Fields.read(executor, "queries")).get(method) instanceof RepositoryQuery query) {
            return query instanceof PartTreeJpaQuery
                    ? derived(method, query.getQueryMethod(), repository, model)
                    : declared(method, query.getQueryMethod(), repository, model);
        }
        RepositoryMethod signature = new RepositoryMethod(method, repository);
        if (!signature.isImplementedBy(SimpleJpaRepository.class)) {
            return null;
        }
        signature.requireIdLookup();
        List<Condition> id = model.paths(repository.getDomainType()).id(signature.keyType(0));
        Result result = method.getName().equals("existsById") ? Result.EXISTS : Result.ROWS;
        return new Finder(model.dataSource(), id, result, locks(method), new BindableArguments(id));
    }

    @Override
    public int getOrder() {
        return 0;
    }

    private static Finder derived(
            Method method, QueryMethod query, RepositoryInformation repository, HibernateModel model) {
        DerivedQuery derived = DerivedQuery.of(
                new RepositoryMethod(method, repository), query, model.paths(repository.getDomainType()));
        return new Finder(
                model.dataSource(),
                derived.conditions(),
                derived.result(),
                query.isStreamQuery() || locks(method),
                new KnownPaging(model.sortable(repository.getDomainType()))
                        .and(new BindableArguments(derived.conditions()))
                        .and(model.savedEntities(method)));
    }

    private static Finder declared(
            Method method, QueryMethod query, RepositoryInformation repository, HibernateModel model) {
        if (query.isModifyingQuery()) {
            throw RepositoryMethod.writes();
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
                resultOf(new RepositoryMethod(method, repository), row, text),
                query.isStreamQuery() || locks(method),
                new KnownPaging(sortsDomain ? model.sortable(domain) : Set.of()).and(model.savedEntities(method)),
                text,
                annotation == null
                                || annotation.nativeQuery()
                                || !annotation.countQuery().isEmpty()
                                || annotation.queryRewriter() != QueryRewriter.IdentityQueryRewriter.class
                        ? null
                        : (columns, part, parameter, argument) -> model.queries()
                                .bindingOf(columns, part, argument, JpqlParameter.of(text, query, parameter)));
    }

    /** The text is empty for a named query. */
    private static Result resultOf(RepositoryMethod method, Class<?> row, String text) {
        Result rows = method.rows();
        if (row.isAnnotationPresent(Entity.class)) {
            return rows;
        }
        Result count = method.method().getName().matches("count([A-Z].*)?") ? Result.COUNT : Result.UNKNOWN;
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
}
