package io.github.bloomguard.benchmarks.postgres;

import io.github.bloomguard.servers.PostgresServer;

/**
 * Writes to a watched table beside the same writes to an unwatched twin, with no lease out. It takes the system properties
 * of the run {@code cost}, and {@code cost.bulk-rows} is the size of a bulk write.
 */
public final class WriterCost {
    private WriterCost() {}

    public static void run() throws Exception {
        singleRows();
        try (PostgresServer server = start()) {
            new BulkWrites(server).measure();
        }
    }

    public static void singleRows() throws Exception {
        try (PostgresServer server = start()) {
            SingleWrites.measure(server);
        }
    }

    private static PostgresServer start() {
        return PostgresServer.start("fsync=on", "shared_buffers=512MB", "max_wal_size=4GB", "autovacuum=off");
    }
}
