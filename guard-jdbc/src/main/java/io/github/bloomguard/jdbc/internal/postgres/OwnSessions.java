package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.internal.dialect.OwnPool;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs the guards' statements at READ COMMITTED without leaving any session state, so that PgBouncer can be between. */
final class OwnSessions {
    static final int NO_TIMEOUT = 0;

    private static final String NOT_READ_COMMITTED = "BG001";

    /** The time-outs make the server let go of a client that freezes while it holds a lock. */
    private static final String BEGIN = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE;"
            + " SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL tcp_user_timeout = '30s';"
            + " SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '2s'";

    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final OwnPool pool;
    private volatile boolean needsTransaction;

    OwnSessions(OwnPool pool) {
        this.pool = pool;
    }

    /**
     * Calls a function of {@code bloom_guard} in one round trip. If the role's default isolation turns out to be another,
     * which the function says before it does anything, all calls are wrapped in a transaction from then on.
     */
    <T> T call(int timeoutMs, Work<T> work) throws SQLException {
        if (!needsTransaction) {
            try {
                return run(timeoutMs, work);
            } catch (SQLException e) {
                if (!NOT_READ_COMMITTED.equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
        T result = inTransaction(timeoutMs, work);
        needsTransaction = true;
        return result;
    }

    /** A standby refuses READ WRITE, and so all of this. */
    <T> T inTransaction(int timeoutMs, Work<T> work) throws SQLException {
        return run(timeoutMs, connection -> {
            connection.setAutoCommit(false);
            execute(connection, BEGIN);
            T result = work.run(connection);
            connection.commit();
            return result;
        });
    }

    /** A plain statement, which the driver never prepares at the server. */
    static boolean execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    private <T> T run(int timeoutMs, Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            try {
                connection.setNetworkTimeout(Runnable::run, timeoutMs);
                return work.run(connection);
            } catch (SQLException | RuntimeException | Error e) {
                // A COPY that broke off leaves the driver waiting for the rest of it.
                pool.refresh();
                connection.abort(Runnable::run);
                throw e;
            }
        }
    }
}
