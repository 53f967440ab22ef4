package io.github.bloomguard.benchmarks.load;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Sends the shoppers' requests, the flood and the outside inserts. Each call returns once all its traffic has ended. */
final class Traffic {
    static final int SHOPPERS_A_SECOND = 300;
    static final int INSERTS_A_SECOND = 100;
    static final int FLOOD_LINES = 32;

    private static final int SHOPPER_LINES = 16;
    private static final int CACHE_FILLERS = 10_000;
    private static final int CACHE_FILL_SECONDS = 3;

    /** A product's popularity falls as its rank to the power of -(1 + this). */
    private static final double SKEW = 0.3;

    /** A prime, which scatters neighbouring numbers over the catalogue and so over the index. */
    private static final long STRIDE = 982_451_653;

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** How far behind its schedule steady traffic may fall before the run fails. */
    private static final long PATIENCE = 10 * SECOND;

    record Sent(long floodRequests, List<Long> shopperNanos) {}

    private final int port;
    private final Database database;
    private final int products;
    private final Random random = new Random(1);
    private final AtomicLong unknownKeys = new AtomicLong();

    Traffic(int port, Database database, int products) {
        this.port = port;
        this.database = database;
        this.products = products;
    }

    /** Sends shoppers alone and at full speed, so that the cache forgets what the last scenario did to it. */
    void fillCache() throws InterruptedException, ExecutionException {
        List<String> skus = popularSkus(CACHE_FILLERS);
        long end = System.nanoTime() + CACHE_FILL_SECONDS * SECOND;
        AtomicInteger next = new AtomicInteger();
        runAll(Collections.nCopies(SHOPPER_LINES, () -> {
            try (Line line = new Line(port)) {
                int n;
                while ((n = next.getAndIncrement()) < skus.size() && System.nanoTime() - end < 0) {
                    line.lookUp(skus.get(n), 200);
                }
            }
        }));
    }

    Sent send(Scenario scenario, int seconds) throws InterruptedException, ExecutionException {
        List<String> skus = popularSkus(SHOPPERS_A_SECOND * seconds);
        List<Long> latencies = Collections.synchronizedList(new ArrayList<>());
        AtomicInteger next = new AtomicInteger();
        long keysBefore = unknownKeys.get();
        long start = System.nanoTime();
        List<Sender> senders =
                new ArrayList<>(Collections.nCopies(SHOPPER_LINES, () -> shop(start, skus, next, latencies)));
        if (scenario.flooded()) {
            senders.addAll(Collections.nCopies(FLOOD_LINES, () -> flood(start + seconds * SECOND)));
        }
        if (scenario.busy()) {
            senders.add(() -> insert(start, INSERTS_A_SECOND * seconds));
        }
        runAll(senders);
        return new Sent(unknownKeys.get() - keysBefore, latencies);
    }

    /** Latency counts from when a request was due, so a slow answer cannot hide the wait of those behind it. */
    private void shop(long start, List<String> skus, AtomicInteger next, List<Long> latencies) throws IOException {
        try (Line line = new Line(port)) {
            for (int n = next.getAndIncrement(); n < skus.size(); n = next.getAndIncrement()) {
                long due = start + n * SECOND / SHOPPERS_A_SECOND;
                await(due, "The shoppers");
                line.lookUp(skus.get(n), 200);
                latencies.add(System.nanoTime() - due);
            }
        }
    }

    private void flood(long end) throws IOException {
        try (Line line = new Line(port)) {
            while (System.nanoTime() - end < 0) {
                long n = unknownKeys.getAndIncrement();
                line.lookUp(sku(n) + "-" + n, 404);
            }
        }
    }

    private void insert(long start, int count) throws SQLException {
        for (int n = 0; n < count; n++) {
            await(start + n * SECOND / INSERTS_A_SECOND, "The inserts");
            database.insertProduct();
        }
    }

    /**
     * Draws one product from each of {@code count} equal slices of popularity, so every scenario gets the same share of
     * rare products. Replaying one list would do that too, but the cache would learn it.
     */
    private List<String> popularSkus(int count) {
        double least = Math.pow(products, -SKEW);
        List<String> skus = new ArrayList<>();
        for (int slice = 0; slice < count; slice++) {
            double draw = least + (1 - least) * (slice + random.nextDouble()) / count;
            skus.add(sku((long) Math.pow(draw, -1 / SKEW)));
        }
        Collections.shuffle(skus, random);
        return skus;
    }

    private String sku(long n) {
        String digits = Long.toString(1 + n * STRIDE % products);
        return "SKU-" + "0".repeat(8 - digits.length()) + digits;
    }

    private static void await(long due, String who) {
        if (System.nanoTime() - due > PATIENCE) {
            throw new IllegalStateException(who + " fell " + PATIENCE / SECOND + " s behind their schedule");
        }
        for (long wait = due - System.nanoTime(); wait > 0; wait = due - System.nanoTime()) {
            LockSupport.parkNanos(wait);
        }
    }

    private interface Sender {
        void run() throws IOException, SQLException;
    }

    private static void runAll(List<Sender> senders) throws InterruptedException, ExecutionException {
        List<Callable<Boolean>> tasks = new ArrayList<>();
        for (Sender sender : senders) {
            tasks.add(() -> {
                sender.run();
                return true;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Boolean> task : threads.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
