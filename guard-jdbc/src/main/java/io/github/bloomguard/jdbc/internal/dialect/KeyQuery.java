package io.github.bloomguard.jdbc.internal.dialect;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import java.util.List;
import java.util.Set;

/**
 * A query for the rows that have one key.
 *
 * @param upperCased the columns that are compared as {@code upper(column) = upper(?)}
 */
public record KeyQuery(TableKey key, Set<String> upperCased) {

    /** Returns the parameters for a looked-up value. */
    public List<?> parameters(Object value) {
        return key.columns().size() == 1 ? List.of(value) : (List<?>) value;
    }
}
