package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.Finder.Result;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.core.ResolvableType;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.util.QueryExecutionConverters;
import org.springframework.util.ClassUtils;

/** What the signature of a Spring Data method says, for any store. */
record RepositoryMethod(Method method, RepositoryInformation repository) {
    private static final Set<String> ID_LOOKUPS = Set.of("findById", "existsById", "findAllById");

    /** The advice of a repository's proxy that holds the query chosen for each method. */
    static Optional<Advice> executorOf(Advised proxy) {
        return Arrays.stream(proxy.getAdvisors())
                .map(Advisor::getAdvice)
                .filter(advice -> advice.getClass().getSimpleName().equals("QueryExecutorMethodInterceptor"))
                .findFirst();
    }

    /** Whether the store's own base class runs it, and no fragment or subclass of the user's. */
    boolean isImplementedBy(Class<?> base) {
        return !repository.isCustomMethod(method)
                && repository.getTargetClassMethod(method).getDeclaringClass() == base;
    }

    void requireIdLookup() {
        if (!ID_LOOKUPS.contains(method.getName())) {
            throw new GuardException("it does not look a row up by its key."
                    + " Annotate findById, existsById, findAllById or a query method instead.");
        }
    }

    /** The class of a parameter, or of its elements. */
    Class<?> keyType(int parameter) {
        ResolvableType type = ResolvableType.forMethodParameter(method, parameter, repository.getRepositoryInterface());
        if (type.isArray() && type.toClass() != byte[].class) {
            type = type.getComponentType();
        } else if (Iterable.class.isAssignableFrom(type.toClass())) {
            type = type.as(Iterable.class).getGeneric();
        }
        return ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    }

    /** What the method gives if its query selects no row. */
    Result rows() {
        ResolvableType returned = ResolvableType.forMethodReturnType(method);
        Class<?> type = (returned.toClass() == CompletableFuture.class ? returned.getGeneric() : returned).toClass();
        boolean wraps = type.isArray()
                || type.getName().startsWith("java.util.")
                || Iterable.class.isAssignableFrom(type)
                || QueryExecutionConverters.supports(type);
        return wraps ? Result.CONTAINER : Result.ROWS;
    }

    static GuardException writes() {
        return new GuardException("it changes rows, and only lookups can be guarded. Remove the annotation.");
    }
}
