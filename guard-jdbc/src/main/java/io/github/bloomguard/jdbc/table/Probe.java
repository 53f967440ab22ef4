package io.github.bloomguard.jdbc.table;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A query for the rows that have one key.
 *
 * @param upperCased the columns that are compared as {@code upper(column) = upper(?)}
 */
public record Probe(KeyColumns key, Set<String> upperCased) {

    /** Returns the query from FROM on, with a parameter for each column. */
    public String fromWhere() {
        return key.columns().stream()
                .map(column -> upperCased.contains(column)
                        ? "upper(" + TableName.quote(column) + ") = upper(?)"
                        : TableName.quote(column) + " = ?")
                .collect(Collectors.joining(" AND ", "FROM " + key.tableName().sql() + " WHERE ", ""));
    }

    /** Returns the parameters for a looked-up value. */
    public List<?> parameters(Object value) {
        return key.columns().size() == 1 ? List.of(value) : (List<?>) value;
    }
}
