package io.github.bloomguard.benchmarks.database;

import io.github.bloomguard.servers.MySqlServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Counts by the performance schema: both drivers send lookups as text, and only syncs are prepared at the server. */
final class MySqlStatistics implements Statistics {
    static final List<String> SETTINGS = List.of(
            "performance-schema=ON",
            // A thread that was used again would bring its earlier connection's time along.
            "thread-cache-size=0");

    private final Connection connection;

    MySqlStatistics(MySqlServer server) throws SQLException {
        connection = DriverManager.getConnection(server.url("performance_schema", MySqlServer.ADMIN));
        // Counting the start and end of transactions would add to the unguarded side's cost.
        Sql.execute(connection, """
                UPDATE setup_instruments SET enabled = IF(name REGEXP '^statement/sql/(set_option|commit)$', 'NO', 'YES')
                WHERE name LIKE 'statement/%'""");
    }

    @Override
    public void reset() throws SQLException {
        Sql.execute(
                connection,
                "TRUNCATE events_statements_summary_by_digest",
                "TRUNCATE events_statements_summary_by_thread_by_event_name");
    }

    @Override
    public Map<Integer, String> backends() throws SQLException {
        return Sql.textsById(
                connection,
                "SELECT thread_os_id, processlist_db FROM threads WHERE processlist_db IS NOT NULL"
                        + " AND processlist_user = '" + MySqlServer.APP + "'");
    }

    @Override
    public Work statements(String database) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("""
                SELECT sum(count_star) FROM events_statements_summary_by_thread_by_event_name JOIN threads USING (thread_id)
                WHERE event_name = 'statement/com/Execute' AND processlist_db = ?""")) {
            query.setString(1, database);
            ResultSet row = query.executeQuery();
            row.next();
            // Each sync reads one journal.
            return new Work(0, lookups(database), row.getLong(1), row.getLong(1));
        }
    }

    /** A digest has its own quotes and letter case. */
    private long lookups(String database) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("""
                SELECT sum(count_star) FROM events_statements_summary_by_digest
                WHERE schema_name = ? AND locate(lower(?), lower(replace(digest_text, '`', ''))) = 1""")) {
            query.setString(1, database);
            query.setString(2, LOOKUP_START);
            ResultSet row = query.executeQuery();
            row.next();
            return row.getLong(1);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
