package io.github.bloomguard.benchmarks.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bloomguard.servers.PostgresServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** Writes to a guarded table beside the same writes to an unguarded twin, in alternating rounds. */
public final class WriterCost {
    private static final int ROUNDS = 5;

    private WriterCost() {}

    public static void run() throws Exception {
        try (PostgresServer server = PostgresServer.start("fsync=on", "max_wal_size=4GB")) {
            String url = server.createDatabase();
            Bench.createProducts(url, "plain", 0, 12);
            Bench.createProducts(url, "guarded", 0, 12);
            try (Bench instance = new Bench(url);
                    Connection writer = DriverManager.getConnection(url)) {
                instance.guard("guarded");
                for (String flush : new String[] {"on", "off"}) {
                    writer.createStatement().execute("SET synchronous_commit = " + flush);
                    compare(
                            "single-row inserts a second, synchronous_commit " + flush,
                            table -> insertRate(writer, table));
                }
            }
            byte[] rows = IntStream.range(0, 1_000_000)
                    .mapToObj(n -> "SKU-%08d\tProduct %d\n".formatted(n, n))
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
            compare("seconds for a COPY of 1M rows", table -> {
                Bench.execute(
                        server.adminUrl(url),
                        "TRUNCATE " + table,
                        "SELECT bloom_guard.prune('0')",
                        "VACUUM",
                        "CHECKPOINT");
                return copySeconds(url, table, rows);
            });
        }
    }

    private interface Measure {
        double on(String table) throws Exception;
    }

    private static void compare(String name, Measure measure) throws Exception {
        double[] plain = new double[ROUNDS];
        double[] guarded = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            plain[round] = measure.on("plain");
            guarded[round] = measure.on("guarded");
        }
        System.out.printf(
                "%-52s plain %,9.2f, guarded %,9.2f, ratio %.2f%n",
                name, Bench.median(plain), Bench.median(guarded), Bench.median(guarded) / Bench.median(plain));
    }

    private static double insertRate(Connection writer, String table) throws SQLException {
        try (PreparedStatement insert =
                writer.prepareStatement("INSERT INTO " + table + " (sku, name) VALUES (?, ?)")) {
            long start = System.nanoTime();
            int inserts = 0;
            while (Bench.secondsSince(start) < 1.5) {
                insert.setString(1, UUID.randomUUID().toString());
                insert.setString(2, "Product " + inserts);
                inserts += insert.executeUpdate();
            }
            return inserts / Bench.secondsSince(start);
        }
    }

    private static double copySeconds(String url, String table, byte[] rows) throws SQLException, IOException {
        try (Connection writer = DriverManager.getConnection(url)) {
            long start = System.nanoTime();
            writer.unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY " + table + " (sku, name) FROM STDIN", new ByteArrayInputStream(rows));
            return Bench.secondsSince(start);
        }
    }
}
