package io.github.bloomguard.spring.mapping;

import java.util.List;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A method that a framework implements.
 *
 * @param conditions what every row it finds must meet; empty if the user wrote the query
 * @param needsTransaction whether the framework rejects a call made outside a transaction
 * @param accepts whether the framework is sure to accept a call's arguments, the key aside
 */
public record Finder(
        DataSource dataSource,
        List<Condition> conditions,
        Result result,
        boolean needsTransaction,
        Predicate<@Nullable Object[]> accepts) {

    /** What the method gives when no row matches. */
    public enum Result {
        /** An empty container, or null in place of a single row. */
        ROWS,
        /** An empty container. What it gives for a single value cannot be known. */
        CONTAINER,
        COUNT,
        EXISTS,
        /** Perhaps a row, as from an aggregate. */
        UNKNOWN
    }

    /** One part of a query. */
    public sealed interface Condition {}

    /** A column equals a parameter, or one of its elements. Names are as they are written in SQL. */
    public record Equality(String table, String column, int parameter) implements Condition {}

    /** A part that cannot be a key, with the cause and the mend. */
    public record Unusable(String reason) implements Condition {}
}
