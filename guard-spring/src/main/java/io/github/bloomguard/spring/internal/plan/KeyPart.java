package io.github.bloomguard.spring.internal.plan;

import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Reads the value for one column from a call's arguments. */
public interface KeyPart {

    @Nullable
    Object read(@Nullable Object[] arguments);

    /** The declared type of what is read, which is {@code Object} if it cannot be told. */
    ResolvableType type();

    /** Whether it is declared to give several keys. */
    default boolean isMany() {
        Class<?> type = type().toClass();
        return Iterable.class.isAssignableFrom(type) || (type.isArray() && type != byte[].class);
    }

    /** The declared type of one key. */
    default Class<?> keyType() {
        ResolvableType one = !isMany()
                ? type()
                : type().isArray()
                        ? type().getComponentType()
                        : type().as(Iterable.class).getGeneric();
        return ClassUtils.resolvePrimitiveIfNecessary(one.toClass());
    }

    /** An argument as it is. */
    record Parameter(int index, ResolvableType type) implements KeyPart {
        @Override
        public @Nullable Object read(@Nullable Object[] arguments) {
            return arguments[index];
        }
    }
}
