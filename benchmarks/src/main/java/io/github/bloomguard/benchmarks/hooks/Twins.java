package io.github.bloomguard.benchmarks.hooks;

import io.github.bloomguard.benchmarks.database.Engine;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Sql;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.sql.SQLException;
import java.util.List;

/**
 * A watched table and an unwatched twin, each with a primary key and a unique index. Their pages are left half empty, so
 * that an update of {@code name} touches no index, which would hide a trigger's cost.
 */
enum Twins {
    /** The watch has a trigger for each insert statement. */
    NARROW,
    /** The watch has a trigger for each row, for which on PostgreSQL it says {@code wide => true}. */
    WIDE;

    static final int ROWS = 10_000;

    static List<Twins> chosen() {
        return Tuning.choice("watches", Engines.chosen().isPostgres() ? List.of(values()) : List.of(WIDE));
    }

    void create(String url) throws SQLException, InterruptedException {
        Engine engine = Engines.chosen();
        for (String table : List.of(unwatched(), watched())) {
            Sql.execute(
                    url,
                    "CREATE TABLE " + table + " (" + engine.generatedId()
                            + ", sku varchar(40) UNIQUE, name varchar(100))" + engine.roomForUpdates(),
                    "INSERT INTO " + table + " (sku, name) SELECT n, concat('Product ', n) FROM "
                            + engine.series(1, ROWS),
                    engine.analyze(table));
        }
        try (Bench installer = new Bench(url)) {
            installer.guard(watched());
        }
        if (engine.isPostgres()) {
            Sql.execute(url, "SELECT bloom_guard.watch('" + watched() + "', 'sku', wide => " + (this == WIDE) + ")");
        }
    }

    String unwatched() {
        return label() + "_unwatched";
    }

    String watched() {
        return label() + "_watched";
    }

    String label() {
        return Tuning.word(this);
    }
}
