package io.github.bloomguard.jdbc.internal.plugin;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The settings of a connection that has just been borrowed, and of a new statement on it. A connection that is not yet
 * borrowed reports these.
 *
 * @param isolation as the server has it, whoever set it
 * @param reportsReadOnly whether {@code isReadOnly} follows {@code setReadOnly}, which on H2 it does not
 */
record PoolDefaults(
        boolean autoCommit,
        boolean readOnly,
        boolean reportsReadOnly,
        int isolation,
        int holdability,
        int maxRows,
        int fetchSize,
        int queryTimeout) {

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
                    statement.getQueryTimeout());
        }
    }
}
