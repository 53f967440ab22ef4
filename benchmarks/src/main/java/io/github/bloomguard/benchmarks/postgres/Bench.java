package io.github.bloomguard.benchmarks.postgres;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;

/** An application instance on a database. */
final class Bench implements AutoCloseable {
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcGuards guards;

    Bench(String url) {
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(1);
        guards = JdbcGuards.open(pool, InitializeSchema.ALWAYS);
    }

    /** Guards the table's {@code sku}, and waits for the warm-up. */
    Guard guard(String table) throws InterruptedException {
        return guard(table, GuardSettings.DEFAULTS);
    }

    Guard guard(String table, GuardSettings settings) throws InterruptedException {
        Guard guard = guards.guard(table, guards.resolve(table, List.of("sku")), settings);
        guard.awaitWarmUp();
        if (guard.status().rebuilds() == 0) {
            throw new IllegalStateException(guard.status().toString());
        }
        return guard;
    }

    static void createProducts(String url, String table, int rows, int keyLength) throws SQLException {
        execute(
                url,
                "CREATE TABLE " + table
                        + " (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, sku text UNIQUE, name text)",
                "INSERT INTO " + table + " (sku, name) SELECT lpad(n::text, " + keyLength
                        + ", '0'), 'Product ' || n FROM generate_series(1, " + rows + ") n",
                "VACUUM ANALYZE " + table);
    }

    static void execute(String url, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    static double secondsSince(long start) {
        return (double) (System.nanoTime() - start) / 1e9;
    }

    static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    @Override
    public void close() {
        guards.close();
        pool.close();
    }
}
