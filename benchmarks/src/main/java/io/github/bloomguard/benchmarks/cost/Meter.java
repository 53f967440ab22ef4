package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the server's work for the role {@link PostgresServer#APP}, by database. Outside writers log in as another role.
 *
 * <p>Processor time is the scheduler's count of nanoseconds for each backend. A new backend is charged from its start, and
 * one that has exited keeps what it had when it was last sampled. The server's background processes belong to no side.
 * Statements are counted by {@code pg_stat_statements}.
 */
final class Meter implements AutoCloseable {
    private final Connection connection;
    private final Map<Integer, Long> nanosByBackend = new HashMap<>();
    private final Map<String, Long> nanosByDatabase = new HashMap<>();

    Meter(PostgresServer server) throws SQLException {
        if (!Files.exists(Path.of("/proc/self/schedstat"))) {
            throw new IllegalStateException("This run reads /proc/<pid>/schedstat, so it needs Linux");
        }
        connection = DriverManager.getConnection(server.url("postgres", PostgresServer.ADMIN));
        execute("CREATE EXTENSION pg_stat_statements");
    }

    /** Counts from zero. Each combination of journals in a sync takes an entry, so without this the entries would run out. */
    void start() throws SQLException {
        execute("SELECT pg_stat_statements_reset()");
        sample();
        nanosByDatabase.clear();
    }

    /** Returns each side's work since the start. */
    List<Work> read(List<Side> sides) throws SQLException {
        sample();
        List<Work> work = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement("""
                SELECT sum(calls) FILTER (WHERE starts_with(query, ?)), sum(calls) FILTER (WHERE journals > 0),
                    sum(calls * journals), (SELECT dealloc > 0 FROM pg_stat_statements_info)
                FROM pg_stat_statements JOIN pg_database d ON d.oid = dbid,
                    regexp_count(query, 'bloom_guard[.]"?sync_') journals
                WHERE userid = ?::regrole AND datname = ?""")) {
            query.setString(1, Tables.LOOKUP_START);
            query.setString(2, PostgresServer.APP);
            for (Side side : sides) {
                query.setString(3, side.database());
                ResultSet row = query.executeQuery();
                row.next();
                if (row.getBoolean(4)) {
                    throw new IllegalStateException("pg_stat_statements has dropped counts. Lower cost.seconds.");
                }
                long nanos = nanosByDatabase.getOrDefault(side.database(), 0L);
                work.add(new Work(nanos, row.getLong(1), row.getLong(2), row.getLong(3)));
            }
        }
        return work;
    }

    /** Notes the backends' time, in case one exits before the next reading. */
    void sample() throws SQLException {
        try (PreparedStatement query =
                connection.prepareStatement("SELECT pid, datname FROM pg_stat_activity WHERE usename = ?")) {
            query.setString(1, PostgresServer.APP);
            ResultSet row = query.executeQuery();
            while (row.next()) {
                sample(row.getInt(1), row.getString(2));
            }
        }
    }

    private void sample(int backend, String database) {
        try {
            String counts = Files.readString(Path.of("/proc", Integer.toString(backend), "schedstat"));
            long nanos = Long.parseLong(counts.substring(0, counts.indexOf(' ')));
            long earlier = nanosByBackend.getOrDefault(backend, 0L);
            nanosByBackend.put(backend, nanos);
            // A count that has fallen is that of a new backend with a reused process id.
            nanosByDatabase.merge(database, nanos < earlier ? nanos : nanos - earlier, Long::sum);
        } catch (IOException exited) {
            // Its last sample stands.
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
