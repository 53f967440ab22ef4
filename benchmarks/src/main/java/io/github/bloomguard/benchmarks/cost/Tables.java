package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Engine;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Statistics;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The tables of one database, which share the rows equally. Each has a unique key {@code sku}.
 *
 * @param partitions how many each table has, or 0 for plain tables
 */
record Tables(int count, int partitions) {
    static final Tables ONE = new Tables(1, 0);

    private static final int ROWS = 100_000;
    private static final long FIRST_KEY = 100_000_000_000L;

    /** Real keys are this far apart, so that absent ones fall all over the index. */
    private static final int KEY_STEP = 1_000;

    static String name(int table) {
        return "product_" + table;
    }

    static String lookup(int table) {
        return Statistics.LOOKUP_START + name(table) + " WHERE sku = ?";
    }

    static String presentKey() {
        return Long.toString(FIRST_KEY);
    }

    String absentKey() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return Long.toString(FIRST_KEY + random.nextLong(ROWS / count) * KEY_STEP + random.nextInt(1, KEY_STEP));
    }

    void create(String url) throws SQLException {
        Engine engine = Engines.chosen();
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE note (body varchar(100))");
            for (int table = 0; table < count; table++) {
                String name = name(table);
                statement.execute("CREATE TABLE " + name + " (sku varchar(40) NOT NULL, name varchar(100))"
                        + (partitions > 0 ? " PARTITION BY HASH (sku)" : ""));
                for (int part = 0; part < partitions; part++) {
                    statement.execute("CREATE TABLE %s_%d PARTITION OF %s FOR VALUES WITH (MODULUS %d, REMAINDER %d)"
                            .formatted(name, part, name, partitions, part));
                }
                statement.execute("INSERT INTO %s SELECT %d + n * %d, concat('Product ', n) FROM %s"
                        .formatted(name, FIRST_KEY, KEY_STEP, engine.series(0, ROWS / count - 1)));
                statement.execute("ALTER TABLE " + name + " ADD PRIMARY KEY (sku)");
                statement.execute(engine.analyze(name));
            }
        }
    }
}
