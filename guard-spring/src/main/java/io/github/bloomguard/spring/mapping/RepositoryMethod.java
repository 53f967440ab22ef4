package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.Finder.Result;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.ResolvableType;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.util.QueryExecutionConverters;
import org.springframework.util.ClassUtils;

/** What the signature of a Spring Data method says, for any store. */
record RepositoryMethod(Method method, RepositoryInformation repository) {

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
