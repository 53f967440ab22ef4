package io.github.bloomguard.benchmarks.postgres;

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
    /** The watch says {@code wide => true}, and so has a trigger for each row. */
    WIDE;

    static final int ROWS = 10_000;

    static List<Twins> chosen() {
        return Tuning.choice("watches", List.of(values()));
    }

    void create(String url) throws SQLException, InterruptedException {
        for (String table : List.of(unwatched(), watched())) {
            Bench.execute(
                    url,
                    "CREATE TABLE " + table + " (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,"
                            + " sku varchar(40) UNIQUE, name varchar(100)) WITH (fillfactor = 45)",
                    "INSERT INTO " + table + " (sku, name) SELECT n, 'Product ' || n FROM generate_series(1, " + ROWS
                            + ") n",
                    "VACUUM ANALYZE " + table);
        }
        try (Bench installer = new Bench(url)) {
            installer.guard(watched());
        }
        Bench.execute(url, "SELECT bloom_guard.watch('" + watched() + "', 'sku', wide => " + (this == WIDE) + ")");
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
