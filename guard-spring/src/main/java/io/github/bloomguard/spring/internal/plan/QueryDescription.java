package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.jdbc.table.KeyColumns;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A method that a framework implements.
 *
 * @param conditions what every row it finds must meet; empty if the user wrote the query
 * @param needsTransaction whether the framework rejects a call made outside a transaction
 * @param accepts whether the framework is sure to accept a call's arguments, the key aside
 * @param query the query's text, if the user wrote it and it is known, else empty
 * @param binder how the user's query binds its key; null if arguments are bound as they are
 * @param absent gives or throws what the framework does when no row matches, in place of {@code result}
 */
public record Finder(
        DataSource dataSource,
        List<Condition> conditions,
        Result result,
        boolean needsTransaction,
        Predicate<@Nullable Object[]> accepts,
        String query,
        @Nullable Binder binder,
        @Nullable Supplier<@Nullable Object> absent) {

    /** A finder whose absent answer follows from its result and return type. */
    public Finder(
            DataSource dataSource,
            List<Condition> conditions,
            Result result,
            boolean needsTransaction,
            Predicate<@Nullable Object[]> accepts,
            String query,
            @Nullable Binder binder) {
        this(dataSource, conditions, result, needsTransaction, accepts, query, binder, null);
    }

    /** A finder with no query of the user's to read. */
    public Finder(
            DataSource dataSource,
            List<Condition> conditions,
            Result result,
            boolean needsTransaction,
            Predicate<@Nullable Object[]> accepts) {
        this(dataSource, conditions, result, needsTransaction, accepts, "", null);
    }

    /** Answers for the columns of a query that the user wrote, in place of {@link Mapping#requirePlain}, or refuses. */
    public interface Binder {
        /**
         * Returns null if the argument is bound as it is.
         *
         * @param part the index of one of the columns
         * @param parameter the index of the method's parameter, or -1 if the key is an expression
         * @param argument the declared class of one key
         */
        @Nullable
        Binding bindingOf(KeyColumns columns, int part, int parameter, Class<?> argument);
    }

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

    /**
     * A column equals a parameter, or one of its elements. Names are as they are written in SQL. A composite id is one
     * equality for each column, all on the same parameter.
     *
     * @param binding null if the argument is bound as it is
     */
    public record Equality(
            String table,
            String column,
            int parameter,
            @Nullable Binding binding,
            boolean ignoresCase) implements Condition {}

    /** A part that cannot be a key, with the cause and the mend. */
    public record Unusable(String reason) implements Condition {}
}
