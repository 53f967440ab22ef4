package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.internal.dialect.Connections;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Runs the guards' statements at READ COMMITTED, with time-outs of their own in place of the role's. It leaves no
 * session state, so that PgBouncer can be between.
 */
final class OwnSessions {
    /** The client waits this much longer than the server may take, so that the server's time-out comes first. */
    private static final int GRACE_MS = 1_000;

    private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 17;

    private static final String READ_ONLY = "25006";

    /** A standby refuses READ WRITE, and so everything that runs in such a transaction. */
    private static final String MODE = "ISOLATION LEVEL READ COMMITTED, READ WRITE";

    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final Connections pool;

    OwnSessions(Connections pool) {
        this.pool = pool;
    }

    /** Runs one query in a transaction that is sent whole, so that a client that freezes is not left holding a lock. */
    <T> List<T> query(int timeoutMs, String query, Rows.Reader<T> reader) throws SQLException {
        return onConnection(
                timeoutMs + GRACE_MS,
                connection -> Rows.list(
                        connection,
                        "BEGIN " + MODE + "; " + timeouts(connection, timeoutMs) + "; " + query + "; COMMIT",
                        reader));
    }

    /** Runs several round trips in one transaction. The time-out is for each statement. */
    <T> T inTransaction(int timeoutMs, Work<T> work) throws SQLException {
        return onConnection(timeoutMs + GRACE_MS, connection -> {
            connection.setAutoCommit(false);
            execute(
                    connection,
                    "SET TRANSACTION " + MODE + "; " + timeouts(connection, timeoutMs)
                            + "; SET LOCAL idle_in_transaction_session_timeout = '10s'");
            T result = work.run(connection);
            connection.commit();
            return result;
        });
    }

    /** Lends a connection in autocommit mode, for work that limits its own waits at the server. */
    <T> T onConnection(int networkTimeoutMs, Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            try {
                connection.setNetworkTimeout(Runnable::run, networkTimeoutMs);
                return work.run(connection);
            } catch (SQLException | RuntimeException e) {
                recover(connection, e);
                throw e;
            } catch (Error e) {
                // The driver may be in the middle of a reply.
                connection.abort(Runnable::run);
                throw e;
            }
        }
    }

    boolean hasIdle() {
        return pool.hasIdle();
    }

    /** Rolls back. The connections are replaced only if this one is broken, or its server takes no writes any more. */
    private void recover(Connection connection, Exception failure) throws SQLException {
        try {
            connection.setNetworkTimeout(Runnable::run, GRACE_MS);
            if (PostgresSessions.isInTransaction(connection)) {
                execute(connection, "ROLLBACK");
            }
            connection.setAutoCommit(true);
            if ((failure instanceof SQLException refusal && READ_ONLY.equals(refusal.getSQLState()))
                    || Rows.one(connection, "SELECT pg_is_in_recovery()", row -> row.getBoolean(1))) {
                pool.refresh();
            }
        } catch (SQLException broken) {
            pool.refresh();
            connection.abort(Runnable::run);
        }
    }

    /** A plain statement, which the driver never prepares at the server. */
    static boolean execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    /** The statements that replace the role's time-outs, and name a borrowed session, until the transaction ends. */
    static String timeouts(Connection connection, int statementMs) throws SQLException {
        return "SET LOCAL " + PostgresSessions.NAMING + "; SET LOCAL statement_timeout = " + statementMs
                + (connection.getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_TRANSACTION_TIMEOUT
                        ? "; SET LOCAL transaction_timeout = 0"
                        : "");
    }
}
