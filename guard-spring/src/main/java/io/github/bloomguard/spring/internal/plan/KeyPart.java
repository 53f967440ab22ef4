package io.github.bloomguard.spring.method;

import io.github.bloomguard.spring.mapping.Binding;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Reads the value for one column from a call's arguments. */
public interface KeyPart {

    @Nullable
    Object read(@Nullable Object[] arguments);

    /** The declared type of what is read, which is {@code Object} if it cannot be told. */
    ResolvableType type();

    /** Turns what was read, or one of its elements, into the value that is bound to JDBC. */
    default @Nullable Object bind(Object given) {
        return given;
    }

    /** This part without its conversion. The columns of a composite id have equal sources. */
    default KeyPart source() {
        return this;
    }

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

    /** A value that a framework converts before it binds it. */
    record Converted(KeyPart source, Binding binding) implements KeyPart {
        @Override
        public @Nullable Object read(@Nullable Object[] arguments) {
            return source.read(arguments);
        }

        @Override
        public ResolvableType type() {
            return source.type();
        }

        @Override
        public @Nullable Object bind(Object given) {
            return binding.conversion().apply(given);
        }

        @Override
        public Class<?> keyType() {
            return binding.type();
        }
    }

    /** An argument as it is. */
    record Parameter(int index, ResolvableType type) implements KeyPart {
        @Override
        public @Nullable Object read(@Nullable Object[] arguments) {
            return arguments[index];
        }
    }
}
