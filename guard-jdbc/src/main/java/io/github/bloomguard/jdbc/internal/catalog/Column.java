package io.github.bloomguard.jdbc.internal.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column, as the catalog describes it.
 *
 * @param typeName the type, for messages
 * @param type how its values compare, or null if that cannot be modelled
 */
public record Column(String name, String typeName, @Nullable KeyType type) {}
