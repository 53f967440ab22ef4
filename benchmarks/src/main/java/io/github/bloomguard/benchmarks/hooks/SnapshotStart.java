package io.github.bloomguard.benchmarks.hooks;

import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.benchmarks.database.Sql;
import io.github.bloomguard.servers.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The time from starting a guard until it is ready, by a scan and from a snapshot that is 1,000 rows behind. */
public final class SnapshotStart {
    private static final int ROUNDS = 3;
    private static final int ROWS = Integer.getInteger("snapshot.rows", 10_000_000);

    private SnapshotStart() {}

    public static void run() throws Exception {
        Path folder = Files.createTempDirectory("snapshots");
        try (PostgresServer server = PostgresServer.start("fsync=off")) {
            String url = server.createDatabase();
            Sql.execute(
                    url,
                    "CREATE TABLE product AS SELECT lpad(n::text, 12, '0') AS sku FROM generate_series(1, " + ROWS
                            + ") n",
                    "VACUUM ANALYZE product");
            GuardSettings settings = GuardSettings.DEFAULTS.withSnapshotDirectory(folder);
            double[] scan = new double[ROUNDS];
            double[] load = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                scan[round] = startSeconds(url, settings, false);
                Sql.execute(url, "INSERT INTO product SELECT md5(random()::text) FROM generate_series(1, 1000)");
                load[round] = startSeconds(url, settings, true);
                Files.delete(folder.resolve("product.snapshot"));
            }
            System.out.printf(
                    "%,d keys: scan %.3f s, snapshot %.3f s, ratio %.1f%n",
                    ROWS, Bench.median(scan), Bench.median(load), Bench.median(scan) / Bench.median(load));
        }
        Files.delete(folder);
    }

    private static double startSeconds(String url, GuardSettings settings, boolean fromSnapshot) throws Exception {
        try (Bench instance = new Bench(url)) {
            long start = System.nanoTime();
            GuardStatus status = instance.guard("product", settings).status();
            double seconds = Bench.secondsSince(start);
            if (status.lastRebuild() == null || status.lastRebuild().fromSnapshot() != fromSnapshot) {
                throw new IllegalStateException(status.toString());
            }
            return seconds;
        }
    }
}
