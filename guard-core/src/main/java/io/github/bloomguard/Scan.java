package io.github.bloomguard;

import static java.lang.System.Logger.Level.INFO;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A {@link StoredFilter}'s reading of its table, in batches, which logs its progress if it takes long. */
public final class Scan {
    private static final System.Logger LOG = System.getLogger(Guard.class.getName());
    private static final int BATCH = 256;
    private static final long LOG_INTERVAL = TimeUnit.SECONDS.toNanos(5);

    private final String name;
    private final long expectedKeys;
    private final BooleanSupplier wanted;
    private final List<Object> batch = new ArrayList<>(BATCH);
    private long loggedAt = System.nanoTime();
    private volatile long scanned;

    /** The scan throws {@link Overtaken} once {@code wanted} turns false. */
    public Scan(String name, long expectedKeys, BooleanSupplier wanted) {
        this.name = name;
        this.expectedKeys = expectedKeys;
        this.wanted = wanted;
    }

    /** Gives at least one batch, which may be empty, and uses the same list for all. Returns the number of keys. */
    public long run(KeySource source, Consumer<List<Object>> batches) throws Exception {
        long before = scanned;
        source.scan(key -> {
            batch.add(key);
            if (batch.size() == BATCH) {
                give(batches);
            }
        });
        give(batches);
        return scanned - before;
    }

    public GuardStatus.Progress progress() {
        return new GuardStatus.Progress(scanned, expectedKeys);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread scans.
    private void give(Consumer<List<Object>> batches) {
        if (!wanted.getAsBoolean()) {
            throw new Overtaken();
        }
        batches.accept(batch);
        scanned += batch.size();
        batch.clear();
        long now = System.nanoTime();
        if (now - loggedAt > LOG_INTERVAL) {
            loggedAt = now;
            LOG.log(INFO, "{0} has scanned {1} of about {2} keys", name, scanned, expectedKeys);
        }
    }

    /** The filter was dropped while it was being built, through no fault of the scan. */
    public static final class Overtaken extends GuardException {
        public Overtaken() {
            super("The write hooks were interrupted during the scan");
        }
    }
}
