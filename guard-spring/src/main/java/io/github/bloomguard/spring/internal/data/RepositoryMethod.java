package io.github.bloomguard.spring.internal.data;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.internal.plan.Declaration;
import io.github.bloomguard.spring.internal.plan.KeyPart;
import io.github.bloomguard.spring.internal.result.QueryResult;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.query.RepositoryQuery;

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
                declaration,
                (RepositoryInformation) PrivateFields.read(executor, "repositoryInformation"),
                (RepositoryQuery) ((Map<?, ?>) PrivateFields.read(executor, "queries")).get(declaration.method()));
    }

    Method method() {
        return declaration.method();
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

    /** What the method's query gives. */
    QueryResult queryResult(boolean counts, boolean exists) {
        if (counts || exists) {
            return counts ? QueryResult.COUNT : QueryResult.EXISTS;
        }
        Class<?> type = ResolvableType.forMethodReturnType(method(), repository.getRepositoryInterface())
                .toClass();
        return type == repository.getDomainType() ? QueryResult.ENTITY : QueryResult.ROWS;
    }
}
