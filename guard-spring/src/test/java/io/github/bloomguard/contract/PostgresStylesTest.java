package io.github.bloomguard.contract;

import io.github.bloomguard.servers.PostgresServer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class PostgresStylesTest extends StylesContract {
    private PostgresServer server;
    private SingleConnectionDataSource admin;

    @Override
    void dropDatabases() {
        if (server != null) {
            admin.destroy();
            server.close();
        }
    }

    @Override
    String createDatabase() {
        if (server == null) {
            server = PostgresServer.start("fsync=off", "shared_preload_libraries=pg_stat_statements");
            admin = new SingleConnectionDataSource(server.url("postgres", PostgresServer.ADMIN), true);
            new JdbcTemplate(admin).execute("CREATE EXTENSION pg_stat_statements");
        }
        return server.createDatabase();
    }

    @Override
    long statementsOnTables() {
        return new JdbcTemplate(admin)
                .queryForObject(
                        "SELECT COALESCE(SUM(calls), 0) FROM pg_stat_statements WHERE query ~* ?",
                        Long.class,
                        ON_TABLES);
    }
}
