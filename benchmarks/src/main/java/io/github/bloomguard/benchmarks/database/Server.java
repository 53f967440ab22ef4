package io.github.bloomguard.benchmarks.database;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A running server. Applications log in as one user, and outside writers as the administrator. */
public interface Server extends AutoCloseable {
    int port();

    /** Creates an empty database, and returns the applications' URL for it. */
    String createDatabase();

    String adminUrl(String url);

    /** Does what an administrator must for leases, once the database has its hooks. */
    void allowLeases(String url);

    /** Sets whether a connection's commits wait for the disk. It may affect other connections too. */
    void flushCommits(Connection writer, boolean flushed) throws SQLException;

    /** Reads a query's one column in the driver's quickest way, and keeps nothing. */
    void stream(Connection connection, String query) throws SQLException, IOException;

    /** Needs a server that was started for {@link Engine.Use#LOOKUPS}. */
    Statistics statistics() throws SQLException;

    @Override
    void close();
}
