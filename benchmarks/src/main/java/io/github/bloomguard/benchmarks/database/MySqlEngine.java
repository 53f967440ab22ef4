package io.github.bloomguard.benchmarks.database;

import io.github.bloomguard.servers.MySqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** MariaDB or MySQL, each with its own default for the binary log: off and on. */
final class MySqlEngine implements Engine {
    private static final int MARIADB_FETCH_SIZE = 1_000;

    @Override
    public Server start(Use use) {
        List<String> settings = new ArrayList<>(List.of(
                "innodb-buffer-pool-size=" + (use == Use.SCANS ? "1536M" : "512M"),
                MySqlServer.isMariaDb() ? "innodb-log-file-size=512M" : "loose-innodb-redo-log-capacity=512M",
                (MySqlServer.isMariaDb() ? "max-recursive-iterations=" : "cte-max-recursion-depth=")
                        + Integer.MAX_VALUE));
        if (use != Use.WRITES) {
            settings.addAll(List.of("innodb-flush-log-at-trx-commit=0", "sync-binlog=0"));
        }
        if (use == Use.LOOKUPS) {
            settings.add("max-connections=800");
            settings.addAll(MySqlStatistics.SETTINGS);
        }
        return new Running(MySqlServer.start(settings.toArray(String[]::new)));
    }

    @Override
    public boolean isPostgres() {
        return false;
    }

    @Override
    public double floodTarget() {
        return 1.0 / 3;
    }

    @Override
    public double insertTarget() {
        return MySqlServer.isMariaDb() ? 0.6 : 0.8;
    }

    @Override
    public String series(int first, int last) {
        return "(WITH RECURSIVE s (n) AS (SELECT " + first + " UNION ALL SELECT n + 1 FROM s WHERE n < " + last
                + ") SELECT n FROM s) series";
    }

    @Override
    public String generatedId() {
        return "id bigint AUTO_INCREMENT PRIMARY KEY";
    }

    /** An update of a column in no index touches no index here, wherever its row goes. */
    @Override
    public String roomForUpdates() {
        return "";
    }

    @Override
    public String newKey() {
        return "uuid()";
    }

    @Override
    public String analyze(String table) {
        return "ANALYZE TABLE " + table;
    }

    private record Running(MySqlServer server) implements Server {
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
            throw new IllegalStateException("There are no leases on MySQL and MariaDB");
        }

        @Override
        public void flushCommits(Connection writer, boolean flushed) {
            int flag = flushed ? 1 : 0;
            server.execute("SET GLOBAL innodb_flush_log_at_trx_commit = " + flag, "SET GLOBAL sync_binlog = " + flag);
        }

        @Override
        public void stream(Connection connection, String query) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                boolean mariaDb = connection.getMetaData().getDriverName().startsWith("MariaDB");
                statement.setFetchSize(mariaDb ? MARIADB_FETCH_SIZE : Integer.MIN_VALUE);
                ResultSet row = statement.executeQuery(query);
                while (row.next()) {
                    row.getBytes(1);
                }
            }
        }

        @Override
        public Statistics statistics() throws SQLException {
            return new MySqlStatistics(server);
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
