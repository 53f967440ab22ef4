package io.github.bloomguard.benchmarks.database;

import io.github.bloomguard.servers.PostgresServer;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** PostgreSQL. */
final class PostgresEngine implements Engine {

    @Override
    public Server start(Use use) {
        return new Running(
                switch (use) {
                    case LOOKUPS ->
                        PostgresServer.start(
                                "fsync=off",
                                "max_connections=800",
                                "shared_buffers=512MB",
                                "shared_preload_libraries=pg_stat_statements",
                                // Counting BEGIN and COMMIT would add to the unguarded side's cost.
                                "pg_stat_statements.track_utility=off",
                                "pg_stat_statements.max=20000",
                                // A checkpoint or a vacuum would disturb whichever round it fell in.
                                "max_wal_size=8GB",
                                "checkpoint_timeout=1h",
                                "autovacuum=off");
                    case WRITES ->
                        PostgresServer.start("fsync=on", "shared_buffers=512MB", "max_wal_size=4GB", "autovacuum=off");
                    case SCANS -> PostgresServer.start();
                });
    }

    @Override
    public boolean isPostgres() {
        return true;
    }

    @Override
    public double floodTarget() {
        return 0.2;
    }

    @Override
    public double insertTarget() {
        return 0.9;
    }

    @Override
    public String series(int first, int last) {
        return "generate_series(" + first + ", " + last + ") n";
    }

    @Override
    public String generatedId() {
        return "id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
    }

    @Override
    public String roomForUpdates() {
        return " WITH (fillfactor = 45)";
    }

    @Override
    public String newKey() {
        return "gen_random_uuid()";
    }

    @Override
    public String analyze(String table) {
        return "VACUUM ANALYZE " + table;
    }

    private record Running(PostgresServer server) implements Server {
        @Override
        public int port() {
            return server.port();
        }

        @Override
        public String createDatabase() {
            return server.createDatabase();
        }

        @Override
        public String adminUrl(String url) {
            return server.adminUrl(url);
        }

        @Override
        public void allowLeases(String url) {
            server.allowLeases(url);
        }

        @Override
        public void flushCommits(Connection writer, boolean flushed) throws SQLException {
            Sql.execute(writer, "SET synchronous_commit = " + flushed);
        }

        @Override
        public void stream(Connection connection, String query) throws SQLException, IOException {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY (" + query + ") TO STDOUT", OutputStream.nullOutputStream());
        }

        @Override
        public Statistics statistics() throws SQLException {
            return new PostgresStatistics(server);
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
