package io.github.bloomguard;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.github.bloomguard.GuardStatus.Rebuild;
import io.github.bloomguard.GuardStatus.State;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps a guard's filter true to its table: feeds it, and replaces it when it is crowded, stale or in doubt. */
final class Keeper implements ChangeFeed.Listener {
    private static final System.Logger LOG = System.getLogger(Guard.class.getName());
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int MAX_RETRY_DOUBLINGS = 8;
    private static final long REVIEW_SECONDS = 20;

    /** Well inside the time for which a journal keeps its rows, so that the snapshot of a killed process is of use. */
    private static final long SNAPSHOT_SECONDS = 300;

    private final String name;
    private final KeySource source;
    private final ChangeFeed feed;
    private final Generations generations = new Generations();
    private final Builder builder;
    private final @Nullable Snapshots snapshots;
    private final RebuildQueue queue;
    private final List<Future<?>> chores;
    private final AtomicLong rebuilds = new AtomicLong();
    private volatile @Nullable String failure;
    private volatile @Nullable Rebuild lastRebuild;
    private boolean snapshotTried;

    Keeper(String name, GuardSettings settings, KeySource source, ChangeFeed feed, ScheduledExecutorService executor) {
        this.name = name;
        this.source = source;
        this.feed = feed;
        this.builder = new Builder(name, settings, source, feed, generations);
        Path directory = settings.snapshotDirectory();
        this.snapshots = directory == null ? null : new Snapshots(name, settings, directory);
        this.queue = new RebuildQueue(executor, this::rebuild, this::failed, this::saveIfScanned);
        this.chores = List.of(
                executor.scheduleWithFixedDelay(this::review, REVIEW_SECONDS, REVIEW_SECONDS, TimeUnit.SECONDS),
                executor.scheduleWithFixedDelay(this::save, SNAPSHOT_SECONDS, SNAPSHOT_SECONDS, TimeUnit.SECONDS));
    }

    @Override
    public void written(Object key) {
        if (generations.add(key)) {
            var unused = queue.request();
        }
    }

    @Override
    public void deleted(Object key) {
        generations.remove(key);
    }

    @Override
    public void lost(String why) {
        if (generations.drop()) {
            failure = why;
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

    /** The gravest thing that is wrong. */
    @Nullable
    String reason() {
        Generation serving = serving();
        String reason = serving == null ? failure : feed.trouble();
        if (reason == null) {
            reason = failure;
        }
        if (reason == null && serving != null && serving.allotment().isShort()) {
            reason = serving.allotment().shortage();
        }
        return reason == null && snapshots != null ? snapshots.trouble() : reason;
    }

    long rebuilds() {
        return rebuilds.get();
    }

    boolean isRebuilding() {
        return queue.isBusy();
    }

    GuardStatus.@Nullable Progress progress() {
        return builder.progress();
    }

    @Nullable
    Rebuild lastRebuild() {
        return lastRebuild;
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
        chores.forEach(chore -> chore.cancel(false));
        save();
        generations.close();
        wakeWaiters();
        feed.close();
    }

    private void rebuild() throws Exception {
        long start = System.nanoTime();
        Generation loaded = snapshots == null || snapshotTried ? null : builder.fromSnapshot(snapshots, this);
        snapshotTried = true;
        Generation built = loaded != null ? loaded : builder.fromScan(this);
        Rebuild done = new Rebuild(Instant.now(), (System.nanoTime() - start) / 1_000_000, loaded != null);
        failure = serving() == built ? null : failure;
        lastRebuild = done;
        rebuilds.incrementAndGet();
        wakeWaiters();
        LOG.log(
                INFO,
                "{0} is ready: {1} keys in {2} bytes, {3} in {4} ms",
                name,
                built.keys(),
                built.bytes(),
                done.fromSnapshot() ? "loaded" : "scanned",
                done.millis());
        if (built.allotment().isShort()) {
            LOG.log(WARNING, () -> name + ": " + built.allotment().shortage());
        }
        if (built.isCrowded()) {
            var unused = queue.request();
        }
    }

    /** Only a scan costs the database much, so only a scan that keeps failing is tried ever less often. */
    private Duration failed(Throwable cause) {
        generations.abandon();
        String why = cause instanceof GuardException ? cause.getMessage() : cause.toString();
        if (why != null && !why.equals(failure) && !queue.isClosed()) {
            String effect = serving() == null ? "lets all lookups through" : "keeps its old filter";
            LOG.log(WARNING, () -> name + " could not build a filter, so it " + effect + " and keeps trying: " + why);
        }
        failure = why;
        wakeWaiters();
        return RETRY.multipliedBy(1L << Math.min(Math.max(builder.failedScans() - 1, 0), MAX_RETRY_DOUBLINGS));
    }

    /** Hooks do not report deletes to a plain filter, so it learns of them from the table's size. */
    private void review() {
        Generation serving = serving();
        try {
            if (serving != null && failure == null && serving.isStale(source.estimateKeys())) {
                var unused = queue.request();
            }
        } catch (Exception e) {
            LOG.log(DEBUG, () -> name + " could not estimate its table's size: " + e);
        }
    }

    private void saveIfScanned() {
        Rebuild last = lastRebuild;
        if (last != null && !last.fromSnapshot()) {
            save();
        }
    }

    private void save() {
        if (snapshots != null) {
            snapshots.save(generations, feed);
        }
    }

    private synchronized void wakeWaiters() {
        notifyAll();
    }
}
