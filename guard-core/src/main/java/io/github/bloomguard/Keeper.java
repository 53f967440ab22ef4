package io.github.bloomguard;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.github.bloomguard.GuardStatus.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps a guard's filter true to its table: builds it, feeds it, and replaces it when it is crowded or in doubt. */
final class Keeper implements ChangeFeed.Listener {
    private static final System.Logger LOG = System.getLogger(Guard.class.getName());
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int MAX_RETRY_DOUBLINGS = 8;
    private static final int SCAN_BATCH = 256;

    private final String name;
    private final GuardSettings settings;
    private final KeySource source;
    private final ChangeFeed feed;
    private final Generations generations = new Generations();
    private final RebuildQueue queue;
    private final AtomicLong rebuilds = new AtomicLong();
    private volatile @Nullable String reason;

    // Touched by rebuilds alone, which never overlap.
    private boolean scanning;
    private int failedScans;

    Keeper(String name, GuardSettings settings, KeySource source, ChangeFeed feed, ScheduledExecutorService executor) {
        this.name = name;
        this.settings = settings;
        this.source = source;
        this.feed = feed;
        this.queue = new RebuildQueue(executor, this::rebuild, this::failed);
    }

    @Override
    public void written(Object key) {
        if (generations.add(key)) {
            var unused = queue.request();
        }
    }

    @Override
    public void lost(String why) {
        if (generations.drop()) {
            reason = why;
            LOG.log(WARNING, () -> name + " lets all lookups through until it has rebuilt its filter: " + why);
            var unused = queue.request();
        }
    }

    CompletableFuture<Void> requestRebuild() {
        return queue.request();
    }

    @Nullable
    Generation serving() {
        return generations.serving();
    }

    State state() {
        if (queue.isClosed()) {
            return State.CLOSED;
        }
        if (serving() != null) {
            return State.READY;
        }
        return rebuilds.get() == 0 ? State.WARMING : State.MENDING;
    }

    @Nullable
    String reason() {
        return reason;
    }

    long rebuilds() {
        return rebuilds.get();
    }

    boolean isRebuilding() {
        return queue.isBusy();
    }

    synchronized boolean awaitReady(Duration timeout) throws InterruptedException {
        long left = TimeUnit.NANOSECONDS.convert(timeout);
        while (serving() == null && !queue.isClosed() && left > 0) {
            long start = System.nanoTime();
            TimeUnit.NANOSECONDS.timedWait(this, left);
            left -= System.nanoTime() - start;
        }
        return serving() != null;
    }

    void close() {
        queue.close();
        generations.drop();
        wakeWaiters();
        feed.close();
    }

    private void rebuild() throws Exception {
        long start = System.nanoTime();
        feed.attach(this);
        Generation built = build(source.estimateKeys());
        if (built.isCrowded()) {
            // The estimate was too low, or writers were quick. The scan has counted.
            built = build(built.keys());
        }
        if (built.isCrowded()) {
            var unused = queue.request();
        }
        LOG.log(
                INFO,
                "{0} is ready: {1} keys in {2} bytes, built in {3} ms",
                name,
                built.keys(),
                built.bytes(),
                (System.nanoTime() - start) / 1_000_000);
    }

    private Generation build(long expectedKeys) throws Exception {
        Generation next = new Generation(expectedKeys, settings);
        generations.begin(next);
        feed.awaitEarlierWriters();
        scanInto(next);
        feed.verify();
        if (queue.isClosed() || !generations.promote(next)) {
            throw overtaken();
        }
        reason = null;
        rebuilds.incrementAndGet();
        wakeWaiters();
        return next;
    }

    private void scanInto(Generation next) throws Exception {
        scanning = true;
        List<Object> batch = new ArrayList<>(SCAN_BATCH);
        source.scan(key -> {
            batch.add(key);
            if (batch.size() == SCAN_BATCH) {
                if (generations.building() != next) {
                    scanning = false;
                    throw overtaken();
                }
                next.addScanned(batch);
                batch.clear();
            }
        });
        next.addScanned(batch);
        scanning = false;
        failedScans = 0;
    }

    private static GuardException overtaken() {
        return new GuardException("The write hooks were interrupted during the scan");
    }

    /** Only a scan costs the database much, so only a scan that keeps failing is tried ever less often. */
    private Duration failed(Throwable failure) {
        generations.abandon();
        failedScans = scanning ? failedScans + 1 : 0;
        scanning = false;
        String why = failure instanceof GuardException ? failure.getMessage() : failure.toString();
        if (why != null && !why.equals(reason) && !queue.isClosed()) {
            String effect = serving() == null ? "lets all lookups through" : "keeps its old filter";
            LOG.log(WARNING, () -> name + " could not build a filter, so it " + effect + " and keeps trying: " + why);
        }
        reason = why;
        return RETRY.multipliedBy(1L << Math.min(Math.max(failedScans - 1, 0), MAX_RETRY_DOUBLINGS));
    }

    private synchronized void wakeWaiters() {
        notifyAll();
    }
}
