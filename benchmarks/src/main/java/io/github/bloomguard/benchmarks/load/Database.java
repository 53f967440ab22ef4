package io.github.bloomguard.benchmarks.load;

import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.stream.Stream;

/** The shop's PostgreSQL server, and a connection as another role, whose statements are left out of the counts. */
final class Database implements AutoCloseable {
    /** The shop's statements so far, and the processor time of the whole server. */
    record Work(long tableQueries, long statements, Duration cpu) {}

    private final PostgresServer server = PostgresServer.start(
            "fsync=off",
            "shared_preload_libraries=pg_stat_statements",
            "shared_buffers=512MB",
            "maintenance_work_mem=512MB",
            // A checkpoint or a vacuum would be charged to whichever scenario it fell in.
            "max_wal_size=8GB",
            "autovacuum=off");
    private final String url = server.createDatabase();
    private final Connection outsider = DriverManager.getConnection(server.adminUrl(url));

    Database() throws SQLException {
        // Flyway wants the schema public empty.
        execute("CREATE SCHEMA measure");
        execute("CREATE EXTENSION pg_stat_statements SCHEMA measure");
    }

    String url() {
        return url;
    }

    /** Allows leases once the shop has installed the schema, and does the work that the fill left behind. */
    void settle() throws SQLException {
        server.allowLeases(url);
        execute("VACUUM product");
        execute("CHECKPOINT");
    }

    void insertProduct() throws SQLException {
        execute("INSERT INTO product (sku, name, price) VALUES (gen_random_uuid(), 'New product', 1)");
    }

    /**
     * The driver prepares its COMMIT, and {@code pg_stat_statements} counts such a statement only at its first run. So
     * each BEGIN counts twice, for itself and for the end of its transaction.
     */
    Work work() throws SQLException {
        try (PreparedStatement query = outsider.prepareStatement("""
                SELECT sum(calls) FILTER (WHERE query ~* 'from\\s+\\S*product\\M'),
                    sum(calls * CASE WHEN query ~* '^begin' THEN 2 WHEN query ~* '^(commit|rollback)' THEN 0 ELSE 1 END),
                    pg_backend_pid()
                FROM measure.pg_stat_statements WHERE userid = ?::regrole""")) {
            query.setString(1, PostgresServer.APP);
            ResultSet row = query.executeQuery();
            row.next();
            return new Work(row.getLong(1), row.getLong(2), cpu(row.getLong(3)));
        }
    }

    /** Counts only living processes, which is enough: the pools keep their connections for longer than a run. */
    private static Duration cpu(long backend) {
        ProcessHandle postmaster =
                ProcessHandle.of(backend).flatMap(ProcessHandle::parent).orElseThrow();
        return Stream.concat(Stream.of(postmaster), postmaster.children())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = outsider.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        try (server) {
            outsider.close();
        }
    }
}
