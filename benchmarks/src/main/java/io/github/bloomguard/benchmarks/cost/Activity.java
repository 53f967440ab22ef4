package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.sql.SQLException;
import java.util.List;

/** Whether the table is written while it is asked for absent keys. A busy table gets no lease. */
enum Activity {
    QUIET,
    BUSY;

    private static final int INSERTS_A_SECOND = 100;

    static List<Activity> chosen() {
        return Tuning.choice("activity", List.of(values()));
    }

    /** Adds the table's outside writer, if it has one, to a load. */
    Load around(Stage stage, Load load) throws SQLException {
        if (this == QUIET) {
            return load;
        }
        String insert =
                "INSERT INTO " + Tables.name(0) + " VALUES (" + Engines.chosen().newKey() + ", 'New product')";
        return load.with(Client.background(INSERTS_A_SECOND, stage.outsideWriter(load.side(), insert)));
    }
}
