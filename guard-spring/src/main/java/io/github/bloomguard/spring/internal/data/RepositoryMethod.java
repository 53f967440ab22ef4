package io.github.bloomguard.spring.internal.data;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.internal.plan.Declaration;
import io.github.bloomguard.spring.internal.plan.KeyPart;
import io.github.bloomguard.spring.internal.plan.QueryDescription;
import io.github.bloomguard.spring.internal.result.AbsentResult.Outcome;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.query.RepositoryQuery;
import org.springframework.util.ClassUtils;

/**
 * A method of a Spring Data repository, for any store.
 *
 * <p>Its name does not tell what runs: an annotation, a named query, a properties file, a fragment or a base class can
 * each replace it. So this reads the query that Spring Data has really chosen, which no public API exposes.
 *
 * @param query null if no query implements the method
 */
public record RepositoryMethod(
        Declaration declaration,
        RepositoryInformation repository,
        @Nullable RepositoryQuery query) {

    public static RepositoryMethod of(Advised proxy, Declaration declaration) {
        Advice executor = Arrays.stream(proxy.getAdvisors())
                .map(Advisor::getAdvice)
                .filter(advice -> advice.getClass().getSimpleName().equals("QueryExecutorMethodInterceptor"))
                .findFirst()
                .orElseThrow(() -> new GuardException(
                        "this version of Spring Data is not supported. Use one that Spring Boot 3.5 or 4 manages."));
        return new RepositoryMethod(
                declaration, (RepositoryInformation) Fields.read(executor, "repositoryInformation"), (RepositoryQuery)
                        ((Map<?, ?>) Fields.read(executor, "queries")).get(declaration.method()));
    }

    Method method() {
        return declaration.method();
    }

    /**
     * Describes the method.
     *
     * @param derived whether its query is one that the store derives from its name
     * @param stockBase the store's base class, or null if even that may run code of the user's
     */
    public QueryDescription describe(
            boolean derived,
            @Nullable Class<?> stockBase,
            DerivedQuery.Attributes attributes,
            @Nullable DataSource dataSource) {
        if (query != null && derived) {
            return DerivedQuery.describe(this, query.getQueryMethod(), attributes, dataSource);
        }
        boolean byId = Declaration.ID_LOOKUPS.contains(method().getName()) && method().getParameterCount() == 1;
        boolean inherited = query == null && !method().isDefault() && !repository.isCustomMethod(method());
        if (inherited && byId && repository.getTargetClassMethod(method()).getDeclaringClass() == stockBase) {
            return new QueryDescription(
                    dataSource,
                    attributes.id(keyType(0)),
                    QueryDescription.Source.DERIVED,
                    absent(false, method().getName().equals("existsById")),
                    obstacle());
        }
        boolean namesKey = !declaration.annotation().table().isEmpty();
        if (inherited && !byId && !namesKey) {
            throw new GuardException("it does not look a row up by its key."
                    + " Annotate findById, existsById, findAllById or a query method instead.");
        }
        return QueryDescription.written(
                dataSource,
                byId && !namesKey ? attributes.id(keyType(0)) : List.of(),
                query == null ? QueryDescription.Source.CODE : QueryDescription.Source.STATEMENT,
                mayVary() ? "a rewriter or an expression may change its query from call to call" : null);
    }

    private boolean mayVary() {
        return MergedAnnotations.from(method(), MergedAnnotations.SearchStrategy.TYPE_HIERARCHY).stream()
                .filter(annotation -> annotation.getType().getSimpleName().equals("Query"))
                .anyMatch(annotation -> (annotation.getValue("queryRewriter").isPresent()
                                && annotation.hasNonDefaultValue("queryRewriter"))
                        || annotation
                                .getString("value")
                                .replace("#{#entityName}", "")
                                .contains("#{"));
    }

    /** The class of a parameter, or of its elements. */
    Class<?> keyType(int parameter) {
        return new KeyPart.Parameter(
                        parameter,
                        ResolvableType.forMethodParameter(method(), parameter, repository.getRepositoryInterface()))
                .keyType();
    }

    /** Why the aspect must not answer a query that is made for this method, or null. */
    @Nullable
    String obstacle() {
        boolean locks = MergedAnnotations.from(method(), MergedAnnotations.SearchStrategy.TYPE_HIERARCHY).stream()
                .anyMatch(annotation -> annotation.getType().getSimpleName().equals("Lock"));
        return locks ? "it is a locking read" : null;
    }

    /** What the method gives if no row matches, for the usual return types. */
    @Nullable
    Outcome absent(boolean counts, boolean exists) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(
                ResolvableType.forMethodReturnType(method(), repository.getRepositoryInterface())
                        .toClass());

        if (counts || exists) {
            return type == (counts ? Long.class : Boolean.class)
                    ? new Outcome(counts ? (Object) 0L : false, null)
                    : null;
        }
        if (type == Optional.class) {
            return new Outcome(Optional.empty(), null);
        }
        if (type == List.class || type == Collection.class || type == Iterable.class || type == Set.class) {
            return new Outcome(type == Set.class ? Set.of() : List.of(), null);
        }
        return type == repository.getDomainType() ? new Outcome(null, null) : null;
    }
}
