package io.github.bloomguard.jdbc.internal.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column, as the catalog describes it.
 *
 * @param typeName the type, for messages
 * @param type how its values compare, or null if that cannot be modelled
 * @param isEnum whether text that is none of its labels may fail a comparison
 * @param refusal why it cannot be part of a key and what to do, as the rest of a sentence that begins with its name
 */
public record Column(
        String name,
        String typeName,
        @Nullable Equality type,
        boolean isEnum,
        @Nullable String refusal) {

    public Column(String name, String typeName, @Nullable Equality type, boolean isEnum) {
        this(name, typeName, type, isEnum, null);
    }

    public Column(String name, String typeName, @Nullable Equality type) {
        this(name, typeName, type, false);
    }

    public static Column refused(String name, String typeName, String refusal) {
        return new Column(name, typeName, null, false, refusal);
    }
}
