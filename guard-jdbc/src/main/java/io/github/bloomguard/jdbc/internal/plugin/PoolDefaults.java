package io.github.bloomguard.jdbc.internal.plugin;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * The settings of a connection that has just been borrowed, and of a new statement on it. A connection that is not yet
 * borrowed reports these.
 *
 * @param isolation as the server has it, whoever set it
 * @param reportsReadOnly whether {@code isReadOnly} follows {@code setReadOnly}, which on H2 it does not
 * @param identifiers puts a name without quotes into the letter case of the catalog
 */
record PoolDefaults(
        boolean autoCommit,
        boolean readOnly,
        boolean reportsReadOnly,
        int isolation,
        int holdability,
        int maxRows,
        int fetchSize,
        int queryTimeout,
        UnaryOperator<String> identifiers) {

    static PoolDefaults of(Connection borrowed) throws SQLException {
        boolean readOnly = borrowed.isReadOnly();
        borrowed.setReadOnly(!readOnly);
        boolean reportsReadOnly = borrowed.isReadOnly() != readOnly;
        borrowed.setReadOnly(readOnly);
        try (Statement statement = borrowed.createStatement()) {
            return new PoolDefaults(
                    borrowed.getAutoCommit(),
                    readOnly,
                    reportsReadOnly,
                    borrowed.getTransactionIsolation(),
                    borrowed.getHoldability(),
                    statement.getMaxRows(),
                    statement.getFetchSize(),
                    statement.getQueryTimeout(),
                    identifiersOf(borrowed.getMetaData()));
        }
    }

    private static UnaryOperator<String> identifiersOf(DatabaseMetaData database) throws SQLException {
        if (database.storesUpperCaseIdentifiers()) {
            return name -> name.toUpperCase(Locale.ROOT);
        }
        return database.storesLowerCaseIdentifiers() ? name -> name.toLowerCase(Locale.ROOT) : name -> name;
    }
}
