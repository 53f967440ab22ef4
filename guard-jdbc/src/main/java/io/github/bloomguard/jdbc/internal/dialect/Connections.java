package io.github.bloomguard.jdbc.internal.dialect;

import java.sql.Connection;
import java.sql.SQLException;

/** Where the guards of one pool get the connections that they work on. Thread-safe. */
public interface Connections extends AutoCloseable {

    /**
     * Returns a connection in autocommit mode, at whatever isolation level its session has. Closing it rolls back outside
     * autocommit mode, and restores that mode, the isolation level and the network time-out.
     */
    Connection getConnection() throws SQLException;

    /** Tells whether one of the guards' own connections is free now. */
    default boolean hasIdle() {
        return false;
    }

    /** Closes a connection whose session has been changed, so that nobody gets it again. */
    default void discard(Connection connection) throws SQLException {
        try (connection) {
            connection.abort(Runnable::run);
        }
    }

    /** Replaces the guards' own connections, each once it is idle, after a failure that may concern them all. */
    void refresh();

    @Override
    void close();
}
