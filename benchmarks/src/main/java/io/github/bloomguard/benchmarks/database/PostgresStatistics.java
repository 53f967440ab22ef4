package io.github.bloomguard.benchmarks.database;

import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;

/** Counts by {@code pg_stat_statements}. */
final class PostgresStatistics implements Statistics {
    private final Connection connection;

    PostgresStatistics(PostgresServer server) throws SQLException {
        connection = DriverManager.getConnection(server.url("postgres", PostgresServer.ADMIN));
        Sql.execute(connection, "CREATE EXTENSION pg_stat_statements");
    }

    /** Each combination of journals in a sync takes an entry, so without this the entries would run out. */
    @Override
    public void reset() throws SQLException {
        Sql.execute(connection, "SELECT pg_stat_statements_reset()");
    }

    @Override
    public Map<Integer, String> backends() throws SQLException {
        return Sql.textsById(
                connection, "SELECT pid, datname FROM pg_stat_activity WHERE usename = '" + PostgresServer.APP + "'");
    }

    @Override
    public Work statements(String database) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("""
                SELECT sum(calls) FILTER (WHERE starts_with(query, ?)), sum(calls) FILTER (WHERE journals > 0),
                    sum(calls * journals), (SELECT dealloc > 0 FROM pg_stat_statements_info)
                FROM pg_stat_statements JOIN pg_database d ON d.oid = dbid,
                    regexp_count(query, 'bloom_guard[.]"?sync_') journals
                WHERE userid = ?::regrole AND datname = ?""")) {
            query.setString(1, LOOKUP_START);
            query.setString(2, PostgresServer.APP);
            query.setString(3, database);
            ResultSet row = query.executeQuery();
            row.next();
            if (row.getBoolean(4)) {
                throw new IllegalStateException("pg_stat_statements has dropped counts. Lower cost.seconds.");
            }
            return new Work(0, row.getLong(1), row.getLong(2), row.getLong(3));
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
