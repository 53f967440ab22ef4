package io.github.bloomguard.jdbc.table;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the values of a column compare. Values that the database calls equal get the same canonical form. */
public enum KeyType {
    INTEGER(Long.class, Integer.class, Short.class, Byte.class, long.class, int.class, short.class, byte.class) {
        @Override
        @Nullable
        Object canonical(Object value) {
            return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte
                    ? value
                    : null;
        }

        @Override
        Object parse(String text) {
            return Long.valueOf(text);
        }
    },

    TEXT(String.class) {
        @Override
        @Nullable
        Object canonical(Object value) {
            return value instanceof String text ? asSent(text) : null;
        }
    },

    UUID(java.util.UUID.class) {
        @Override
        @Nullable
        Object canonical(Object value) {
            return value instanceof java.util.UUID ? value : null;
        }

        @Override
        Object parse(String text) {
            return java.util.UUID.fromString(text);
        }
    };

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Class<?>> javaTypes;

    KeyType(Class<?>... javaTypes) {
        this.javaTypes = Arrays.asList(javaTypes);
    }

    /** Returns the canonical form, or null if the value is of a type whose comparison is not modelled. */
    abstract @Nullable Object canonical(Object value);

    /** Turns the text that PostgreSQL prints for a value into the value. */
    Object parse(String text) {
        return text;
    }

    /** Tells whether a value declared with this type could have a canonical form. */
    boolean accepts(Class<?> declared) {
        return javaTypes.stream().anyMatch(declared::isAssignableFrom);
    }

    Class<?> usualJavaType() {
        return javaTypes.get(0);
    }

    /** A driver that sends UTF-8 turns half a surrogate pair into '?', and then finds the row that has the '?'. */
    private static String asSent(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
            }
        }
        return text;
    }
}
