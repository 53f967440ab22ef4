package io.github.bloomguard.benchmarks.postgres;

import io.github.bloomguard.Guard;
import io.github.bloomguard.servers.PostgresServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** A guard's warm-up beside a COPY of the same keys that discards them, and in a heap smaller than the keys. */
public final class WarmUpSpeed {
    private static final int ROUNDS = 5;
    private static final String ROWS_PROPERTY = "warm-up.rows";
    private static final int ROWS = Integer.getInteger(ROWS_PROPERTY, 3_000_000);

    private WarmUpSpeed() {}

    public static void run() throws Exception {
        try (PostgresServer server = PostgresServer.start()) {
            for (int keyLength : new int[] {12, 100}) {
                String url = server.createDatabase();
                Bench.createProducts(url, "product", ROWS, keyLength);
                double[] bare = new double[ROUNDS];
                double[] guard = new double[ROUNDS];
                for (int round = 0; round < ROUNDS; round++) {
                    bare[round] = ROWS / bareCopySeconds(url);
                    guard[round] = ROWS / warmUpSeconds(url);
                }
                System.out.printf(
                        "%,d keys of %3d characters: COPY %,.0f rows/s, warm-up %,.0f rows/s, ratio %.2f%n",
                        ROWS,
                        keyLength,
                        Bench.median(bare),
                        Bench.median(guard),
                        Bench.median(guard) / Bench.median(bare));
                String java =
                        Path.of(System.getProperty("java.home"), "bin", "java").toString();
                new ProcessBuilder(
                                java,
                                "-Xmx128m",
                                "-D" + ROWS_PROPERTY + "=" + ROWS,
                                "-cp",
                                System.getProperty("java.class.path"),
                                WarmUpSpeed.class.getName(),
                                url)
                        .inheritIO()
                        .start()
                        .waitFor();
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

    private static double bareCopySeconds(String url) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection(url)) {
            long start = System.nanoTime();
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY (SELECT sku FROM product) TO STDOUT", OutputStream.nullOutputStream());
            return Bench.secondsSince(start);
        }
    }
}
