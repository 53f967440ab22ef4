package io.github.bloomguard.benchmarks.database;

import io.github.bloomguard.benchmarks.measure.Tuning;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** How one side of a comparison is guarded. An ordinary role installs the schema. */
public enum Setup {
    UNGUARDED,
    /** On PostgreSQL, a superuser has added the event triggers. */
    LEASES,
    NO_LEASES,
    /** As {@link #NO_LEASES}, with {@code max-staleness}. */
    STALE;

    private static final int STALENESS_MS = Integer.parseInt(Tuning.text("staleness-ms", "100"));
    private static final boolean POSTGRES = Engines.chosen().isPostgres();

    /** The guarded set-ups that this run is to measure. */
    public static List<Setup> guarded() {
        return Tuning.choice("setups", POSTGRES ? List.of(LEASES, NO_LEASES, STALE) : List.of(NO_LEASES, STALE));
    }

    /** The same, after {@link #UNGUARDED}. */
    public static List<Setup> compared() {
        return Stream.concat(Stream.of(UNGUARDED), guarded().stream()).toList();
    }

    public Duration staleness() {
        return Duration.ofMillis(this == STALE ? STALENESS_MS : 0);
    }

    public String label() {
        return switch (this) {
            case UNGUARDED -> "unguarded";
            case LEASES -> "with leases";
            case NO_LEASES -> POSTGRES ? "without leases" : "guarded";
            case STALE -> "`max-staleness=" + STALENESS_MS + "ms`";
        };
    }
}
