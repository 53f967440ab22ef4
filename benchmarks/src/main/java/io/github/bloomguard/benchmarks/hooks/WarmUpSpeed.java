package io.github.bloomguard.benchmarks.hooks;

import io.github.bloomguard.Guard;
import io.github.bloomguard.benchmarks.database.Engine;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Server;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * A guard's warm-up beside a bare streaming read of the same keys, which on PostgreSQL is a COPY, and in a small heap. It
 * follows {@code cost.database}, and takes {@code warm-up.rows}, {@code warm-up.heap} and {@code cost.key-lengths}.
 */
public final class WarmUpSpeed {
    private static final int ROUNDS = 5;
    private static final String ROWS_PROPERTY = "warm-up.rows";
    private static final int ROWS = Integer.getInteger(ROWS_PROPERTY, 3_000_000);
    private static final String HEAP = System.getProperty("warm-up.heap", "128m");

    private WarmUpSpeed() {}

    public static void run() throws Exception {
        try (Server server = Engines.chosen().start(Engine.Use.SCANS)) {
            for (int keyLength : Tuning.numbers("key-lengths", "12,100")) {
                String url = server.createDatabase();
                Bench.createProducts(url, "product", ROWS, keyLength);
                double[] bare = new double[ROUNDS];
                double[] guard = new double[ROUNDS];
                for (int round = 0; round < ROUNDS; round++) {
                    bare[round] = ROWS / bareReadSeconds(server, url);
                    guard[round] = ROWS / warmUpSeconds(url);
                }
                System.out.printf(
                        "%,d keys of %3d characters: bare read %,.0f rows/s, warm-up %,.0f rows/s, ratio %.2f%n",
                        ROWS,
                        keyLength,
                        Bench.median(bare),
                        Bench.median(guard),
                        Bench.median(guard) / Bench.median(bare));
                String java =
                        Path.of(System.getProperty("java.home"), "bin", "java").toString();
                int status = new ProcessBuilder(
                                java,
                                "-Xmx" + HEAP,
                                "-D" + ROWS_PROPERTY + "=" + ROWS,
                                "-cp",
                                System.getProperty("java.class.path"),
                                WarmUpSpeed.class.getName(),
                                url)
                        .inheritIO()
                        .start()
                        .waitFor();
                if (status != 0) {
                    throw new IllegalStateException("The warm-up failed in a heap of " + HEAP);
                }
            }
        }
    }

    /** Warms one guard on the database at this URL. */
    public static void main(String[] url) throws InterruptedException {
        System.out.printf(
                "  in a new JVM with a heap of %d MB: %.2f s%n",
                Runtime.getRuntime().maxMemory() >> 20, warmUpSeconds(url[0]));
    }

    private static double warmUpSeconds(String url) throws InterruptedException {
        try (Bench instance = new Bench(url)) {
            long start = System.nanoTime();
            Guard guard = instance.guard("product");
            double seconds = Bench.secondsSince(start);
            if (guard.status().keys() != ROWS) {
                throw new IllegalStateException(guard.status().toString());
            }
            return seconds;
        }
    }

    private static double bareReadSeconds(Server server, String url) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection(url)) {
            long start = System.nanoTime();
            server.stream(connection, "SELECT sku FROM product");
            return Bench.secondsSince(start);
        }
    }
}
