package io.github.bloomguard.benchmarks.hooks;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.benchmarks.database.Engine;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Sql;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.sql.SQLException;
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
        Engine engine = Engines.chosen();
        Sql.execute(
                url,
                "CREATE TABLE " + table + " (" + engine.generatedId() + ", sku varchar(100) UNIQUE, name text)",
                "INSERT INTO " + table + " (sku, name) SELECT lpad(concat(n), " + keyLength
                        + ", '0'), concat('Product ', n) FROM " + engine.series(1, rows),
                engine.analyze(table));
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
