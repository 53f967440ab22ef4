package io.github.bloomguard;

import static java.lang.System.Logger.Level.INFO;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One reading of a table into a new filter. */
final class Scan implements Consumer<Object> {
    private static final System.Logger LOG = System.getLogger(Guard.class.getName());
    private static final int BATCH = 256;
    private static final long LOG_INTERVAL = TimeUnit.SECONDS.toNanos(5);

    private final String name;
    private final Generation generation;
    private final long expectedKeys;
    private final ChangeFeed feed;
    private final BooleanSupplier wanted;
    private final List<Object> batch = new ArrayList<>(BATCH);
    private boolean started;
    private long loggedAt = System.nanoTime();

    /** The scan breaks off once {@code wanted} turns false. */
    Scan(String name, Generation generation, long expectedKeys, ChangeFeed feed, BooleanSupplier wanted) {
        this.feed = feed;
        this.name = name;
        this.generation = generation;
        this.expectedKeys = expectedKeys;
        this.wanted = wanted;
    }

    void run(KeySource source) throws Exception {
        source.scan(this);
        addBatch();
        generation.removals().apply();
    }

    GuardStatus.Progress progress() {
        return new GuardStatus.Progress(generation.keys(), expectedKeys);
    }

    @Override
    public void accept(Object key) {
        batch.add(key);
        if (batch.size() < BATCH) {
            return;
        }
        if (!wanted.getAsBoolean()) {
            throw new Overtaken();
        }
        addBatch();
        long now = System.nanoTime();
        if (now - loggedAt > LOG_INTERVAL) {
            loggedAt = now;
            LOG.log(INFO, "{0} has scanned {1} of about {2} keys", name, generation.keys(), expectedKeys);
        }
    }

    private void addBatch() {
        if (!started && generation.deletes()) {
            // The scan has its snapshot by now. Once the feed has caught up, no delete that it reports can be in it.
            try {
                feed.verify();
            } catch (Exception e) {
                throw new Overtaken();
            }
            generation.removals().hold();
        }
        started = true;
        generation.addScanned(batch);
        batch.clear();
    }

    /** The filter was dropped while it was being built, through no fault of the scan. */
    static final class Overtaken extends GuardException {
        Overtaken() {
            super("The write hooks were interrupted during the scan");
        }
    }
}
