package io.github.bloomguard.benchmarks.hooks;

import io.github.bloomguard.benchmarks.database.Engine;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Server;

/**
 * Writes to a watched table beside the same writes to an unwatched twin, with no lease out. It takes the system properties
 * of the run {@code cost}, and {@code cost.bulk-rows} is the size of a bulk write.
 */
public final class WriterCost {
    private WriterCost() {}

    public static void run() throws Exception {
        singleRows();
        try (Server server = start()) {
            new BulkWrites(server).measure();
        }
    }

    public static void singleRows() throws Exception {
        try (Server server = start()) {
            SingleWrites.measure(server);
        }
    }

    private static Server start() {
        return Engines.chosen().start(Engine.Use.WRITES);
    }
}
