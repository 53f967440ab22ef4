package io.github.bloomguard;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.github.bloomguard.GuardStatus.Rebuild;
import io.github.bloomguard.GuardStatus.State;
import io.github.bloomguard.StoredFilter.Built;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps a guard's filter true to its table: feeds it, has it built when that is due, and knows how that went. */
final class Keeper implements Store.Owner {
    private static final System.Logger LOG = System.getLogger(Guard.class.getName());
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int MAX_RETRY_DOUBLINGS = 8;
    private static final long REVIEW_SECONDS = 20;

    /** Well inside the time for which a journal keeps its rows, so that the snapshot of a killed process is of use. */
    private static final long SAVE_SECONDS = 300;

    private final String name;
    private final GuardSettings settings;
    private final KeySource source;
    private final ChangeFeed feed;
    private final RebuildQueue queue;
    private final StoredFilter filter;
    private final List<Future<?>> chores;
    private final AtomicReference<@Nullable Replays> replays = new AtomicReference<>();
    private final AtomicBoolean afresh = new AtomicBoolean();
    private final AtomicLong rebuilds = new AtomicLong();
    private volatile @Nullable String failure;
    private volatile @Nullable Rebuild lastRebuild;

    Keeper(String name, GuardSettings settings, KeySource source, ChangeFeed feed, ScheduledExecutorService executor) {
        this.name = name;
        this.settings = settings;
        this.source = source;
        this.feed = feed;
        this.queue = new RebuildQueue(executor, this::build, this::failed, this::saveIfScanned);
        this.filter = settings.store().open(this);
        this.chores = List.of(
                executor.scheduleWithFixedDelay(this::review, REVIEW_SECONDS, REVIEW_SECONDS, TimeUnit.SECONDS),
                executor.scheduleWithFixedDelay(filter::save, SAVE_SECONDS, SAVE_SECONDS, TimeUnit.SECONDS));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public GuardSettings settings() {
        return settings;
    }

    @Override
    public KeySource source() {
        return source;
    }

    @Override
    public ChangeFeed feed() {
        return feed;
    }

    @Override
    public void written(Object key) {
        filter.written(key);
        Replays known = replays.get();
        if (known != null) {
            known.written(key);
        }
    }

    @Override
    public void deleted(Object key) {
        filter.deleted(key);
    }

    @Override
    public void lost(String why) {
        boolean served = filter.drop();
        replays.set(null);
        if (served) {
            failure = why;
            LOG.log(WARNING, () -> name + " lets all lookups through until it has rebuilt its filter: " + why);
            requestBuild();
        }
    }

    @Override
    public void requestBuild() {
        var unused = queue.request();
    }

    /** Builds from what the store has, if it has anything. */
    CompletableFuture<Void> warmUp() {
        return queue.request();
    }

    CompletableFuture<Void> rebuild() {
        afresh.set(true);
        return queue.request();
    }

    StoredFilter filter() {
        return filter;
    }

    boolean isSettledAbsent(Object canonical, Object key, @Nullable Comparison comparison) {
        Replays known = replays.get();
        return known != null && comparison != null && known.isAbsent(canonical, key, comparison);
    }

    /** The set is taken before trust is checked, so one that has missed a write is no longer the one that lookups read. */
    void foundNothing(Object canonical, Object key, Comparison comparison) {
        Replays known = replays.get();
        if (known == null) {
            Replays created = new Replays();
            known = replays.compareAndSet(null, created) ? created : replays.get();
        }
        if (known != null && filter.view() != null) {
            known.foundNothing(canonical, key, comparison, feed);
        }
    }

    State state() {
        if (queue.isClosed()) {
            return State.CLOSED;
        }
        if (filter.view() != null) {
            return State.READY;
        }
        return rebuilds.get() == 0 ? State.WARMING : State.MENDING;
    }

    /** The gravest thing that is wrong. */
    @Nullable
    String reason() {
        String reason = filter.view() == null ? failure : feed.trouble();
        if (reason == null) {
            reason = failure;
        }
        return reason != null ? reason : filter.trouble();
    }

    long rebuilds() {
        return rebuilds.get();
    }

    boolean isRebuilding() {
        return queue.isBusy();
    }

    @Nullable
    Rebuild lastRebuild() {
        return lastRebuild;
    }

    synchronized boolean awaitReady(Duration timeout) throws InterruptedException {
        long left = TimeUnit.NANOSECONDS.convert(timeout);
        while (filter.view() == null && !queue.isClosed() && left > 0) {
            long start = System.nanoTime();
            TimeUnit.NANOSECONDS.timedWait(this, left);
            left -= System.nanoTime() - start;
        }
        return filter.view() != null;
    }

    void close() {
        queue.close();
        chores.forEach(chore -> chore.cancel(false));
        filter.close();
        wakeWaiters();
        feed.close();
    }

    private void build() throws Exception {
        long start = System.nanoTime();
        boolean requested = afresh.getAndSet(false);
        Built built;
        try {
            built = filter.build(requested);
        } catch (Exception e) {
            afresh.compareAndSet(false, requested);
            throw e;
        }
        failure = filter.view() != null ? null : failure;
        if (built == Built.UNCHANGED) {
            return;
        }
        Rebuild done = new Rebuild(Instant.now(), (System.nanoTime() - start) / 1_000_000, built == Built.LOADED);
        replays.set(null);
        lastRebuild = done;
        rebuilds.incrementAndGet();
        wakeWaiters();
        StoredFilter.Measures measures = filter.measures();
        LOG.log(
                INFO,
                "{0} is ready: {1} keys in {2} bytes, {3} in {4} ms",
                name,
                measures.keys(),
                measures.bytes(),
                done.fromSnapshot() ? "loaded" : "scanned",
                done.millis());
        String trouble = filter.trouble();
        if (trouble != null) {
            LOG.log(WARNING, () -> name + ": " + trouble);
        }
    }

    /** Only a scan costs the database much, so only a scan that keeps failing is tried ever less often. */
    private Duration failed(Throwable cause) {
        String why = cause instanceof GuardException ? cause.getMessage() : cause.toString();
        if (why != null && !why.equals(failure) && !queue.isClosed()) {
            String effect = filter.view() == null ? "lets all lookups through" : "keeps its old filter";
            LOG.log(WARNING, () -> name + " could not build a filter, so it " + effect + " and keeps trying: " + why);
        }
        failure = why;
        wakeWaiters();
        return RETRY.multipliedBy(1L << Math.min(Math.max(filter.failedScans() - 1, 0), MAX_RETRY_DOUBLINGS));
    }

    private void review() {
        try {
            if (failure == null) {
                filter.review();
            }
        } catch (Exception e) {
            LOG.log(DEBUG, () -> name + " could not estimate its table's size: " + e);
        }
    }

    private void saveIfScanned() {
        Rebuild last = lastRebuild;
        if (last != null && !last.fromSnapshot()) {
            filter.save();
        }
    }

    private synchronized void wakeWaiters() {
        notifyAll();
    }
}
