package io.github.bloomguard.jdbc.internal.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column, as the catalog describes it.
 *
 * @param typeName the type, for messages
 * @param type how its values compare, or null if that cannot be modelled
 * @param isEnum whether text that is none of its labels may fail a comparison
 */
public record Column(String name, String typeName, @Nullable KeyType type, boolean isEnum) {

    public Column(String name, String typeName, @Nullable KeyType type) {
        this(name, typeName, type, false);
    }
}
