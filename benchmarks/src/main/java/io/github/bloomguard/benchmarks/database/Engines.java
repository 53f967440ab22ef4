package io.github.bloomguard.benchmarks.database;

import io.github.bloomguard.benchmarks.measure.Tuning;

/** The switch {@code cost.database}. */
public final class Engines {
    private Engines() {}

    /** Returns PostgreSQL, or for {@code mysql} whichever of MariaDB and MySQL the tests would run on. */
    public static Engine chosen() {
        String name = Tuning.text("database", "postgres");
        return switch (name) {
            case "postgres" -> new PostgresEngine();
            case "mysql" -> new MySqlEngine();
            default -> throw new IllegalArgumentException("cost.database is postgres or mysql, but not " + name);
        };
    }
}
