package io.github.bloomguard.benchmarks.hooks;

import io.github.bloomguard.Caller;
import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.benchmarks.measure.Tuning;
import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The statements that an instance sends, counted at the server as transactions, so that the pool's empty test queries
 * count too.
 */
public final class StatementRate {
    private StatementRate() {}

    public static void run() throws Exception {
        try (PostgresServer server = PostgresServer.start("autovacuum=off")) {
            measure(server, "idle", 0, 0);
            measure(server, "200 threads, quiet table", 200, 0);
            measure(server, "200 threads, 100 inserts a second", 200, 100);
        }
    }

    private static void measure(PostgresServer server, String name, int threads, int insertsPerSecond)
            throws Exception {
        String url = server.createDatabase();
        Bench.createProducts(url, "product", 100_000, 12);
        long before;
        long start;
        double seconds;
        int inserts;
        Map<Verdict, Long> lookups;
        try (Bench instance = new Bench(url);
                Connection writer = DriverManager.getConnection(url)) {
            Guard guard = instance.guard("product");
            server.allowLeases(url);
            // An idle backend reports its counts within 10 s, and one that exits at once.
            Thread.sleep(11_000);
            before = transactions(server, url);
            start = System.nanoTime();
            long end = start + Tuning.measured(20).toNanos();
            ExecutorService flood = Executors.newCachedThreadPool();
            for (int thread = 0; thread < threads; thread++) {
                flood.execute(() -> flood(guard, end));
            }
            inserts = insert(writer, insertsPerSecond, start, end);
            flood.shutdown();
            flood.awaitTermination(1, TimeUnit.MINUTES);
            seconds = Bench.secondsSince(start);
            lookups = guard.status().lookups();
        }
        Thread.sleep(500);
        long all = lookups.values().stream().mapToLong(Long::longValue).sum();
        System.out.printf(
                "%-36s %6.1f statements/s, %,11.0f lookups/s, %.3f%% let through, %.0f inserts/s%n",
                name,
                (double) (transactions(server, url) - before - inserts) / seconds,
                (double) all / seconds,
                100.0 * (double) (all - lookups.getOrDefault(Verdict.ABSENT, 0L)) / (double) Math.max(all, 1),
                inserts / seconds);
    }

    private static void flood(Guard guard, long end) {
        while (System.nanoTime() - end < 0) {
            guard.check("x" + ThreadLocalRandom.current().nextLong(), Caller.OUTSIDE_TRANSACTION);
        }
    }

    private static int insert(Connection writer, int perSecond, long start, long end) throws SQLException {
        int inserts = 0;
        try (PreparedStatement insert = writer.prepareStatement("INSERT INTO product (sku) VALUES (?)")) {
            for (long now = start; now - end < 0; now = System.nanoTime()) {
                if (inserts < Bench.secondsSince(start) * perSecond) {
                    insert.setString(1, UUID.randomUUID().toString());
                    inserts += insert.executeUpdate();
                } else {
                    LockSupport.parkNanos(1_000_000);
                }
            }
        }
        return inserts;
    }

    private static long transactions(PostgresServer server, String url) throws SQLException {
        try (Connection admin = DriverManager.getConnection(server.url("postgres", PostgresServer.ADMIN));
                PreparedStatement query = admin.prepareStatement(
                        "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = ?")) {
            query.setString(1, PostgresServer.database(url));
            ResultSet count = query.executeQuery();
            count.next();
            return count.getLong(1);
        }
    }
}
