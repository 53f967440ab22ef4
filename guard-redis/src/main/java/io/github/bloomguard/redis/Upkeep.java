package io.github.bloomguard.redis;

import io.github.bloomguard.Position;
import io.github.bloomguard.Store;
import io.github.bloomguard.StoredFilter;
import io.github.bloomguard.StoredFilter.Measures;
import io.lettuce.core.RedisException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an instance does for a filter in the background: it writes recent keys to it, and watches over it. */
final class Upkeep {
    static final long PERIOD_MS = 500;

    /** A flush runs a script on every shard, so a filter of many shards is flushed less often. */
    private static final long FLUSH_NANOS_PER_SHARD = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long RENEW_NANOS = TimeUnit.MINUTES.toNanos(10);

    /** After publishing, stamps are advanced this often even without keys, so that others can switch without a gap. */
    private static final int FLUSHES_FOR_SWITCH = 3;

    /** Held while this has the journal read. */
    final Object syncing = new Object();

    private final Store.Owner guard;
    private final Link link;
    private final Lookups lookups;
    private final Consumer<Follower> unproved;
    private final Consumer<Follower> crowded;
    private final AtomicInteger flushesOwed = new AtomicInteger();
    private volatile Measures measures = Measures.NONE;
    private volatile long bias;
    private volatile @Nullable String failure;
    private String reportedChange = "";
    private long flushedAt = System.nanoTime();
    private long renewedAt = System.nanoTime() - RENEW_NANOS;

    Upkeep(Store.Owner guard, Link link, Lookups lookups, Consumer<Follower> unproved, Consumer<Follower> crowded) {
        this.guard = guard;
        this.link = link;
        this.lookups = lookups;
        this.unproved = unproved;
        this.crowded = crowded;
    }

    Measures measures() {
        return measures;
    }

    long bias() {
        return bias;
    }

    @Nullable
    String failure() {
        return failure;
    }

    void published() {
        flushesOwed.set(FLUSHES_FOR_SWITCH);
    }

    void measure(Follower follower) {
        measures = follower.shards().measure();
    }

    /** Never throws. */
    void run(Directory directory, Followers followers) {
        try {
            Follower serving = followers.serving();
            boolean current = serving != null && watch(directory, serving);
            // A generation that has been replaced is left as it is, so that the new one can catch up with it.
            flush(
                    directory,
                    followers,
                    followers.all().stream()
                            .filter(each -> each != serving || current)
                            .toList());
            failure = null;
        } catch (RedisException e) {
            failure = "Redis does not take the latest keys: " + e;
            link.reset();
        } catch (Exception journalUnreadable) {
            // The feed reports it.
        }
    }

    /** Returns whether the generation is still the published one. */
    private boolean watch(Directory directory, Follower serving) {
        if (lookups.failure() != null && !serving.split().isProvedBy(lookups.check(serving.shards()))) {
            unproved.accept(serving);
        }
        Manifest published = directory.current();
        if (published == null || !published.id().equals(serving.id())) {
            String change = serving.id() + (published == null ? "" : published.id());
            if (!change.equals(reportedChange)) {
                reportedChange = change;
                guard.requestBuild();
            }
            return false;
        }
        reportedChange = "";
        bias = published.bias();
        if (System.nanoTime() - renewedAt >= RENEW_NANOS) {
            directory.expire(Directory.LIFE);
            renewedAt = System.nanoTime();
        }
        if (StoredFilter.isCrowded(measures.keys(), published.capacity())) {
            crowded.accept(serving);
        }
        return true;
    }

    private void flush(Directory directory, Followers followers, List<Follower> all) throws Exception {
        Recent recent = followers.recent();
        boolean owed = flushesOwed.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
        boolean behind =
                all.stream().anyMatch(each -> recent.bytesFrom(each.split().head()) > 0);
        long pause = FLUSH_NANOS_PER_SHARD
                * all.stream()
                        .mapToInt(each -> each.shards().manifest().layout().shards())
                        .sum();
        if (!owed && (!behind || System.nanoTime() - flushedAt < pause)) {
            return;
        }
        flushedAt = System.nanoTime();
        Recent.Segment end = recent.cut();
        Position position;
        synchronized (syncing) {
            if (followers.isDropped()) {
                return;
            }
            position = directory.sync(guard.feed());
        }
        for (Follower follower : all) {
            // The position speaks for these keys only if no loss has come between them.
            if (followers.isDropped()) {
                return;
            }
            if (!follower.flush(end, position)) {
                unproved.accept(follower);
            } else if (followers.serving() == follower) {
                measure(follower);
            }
        }
    }
}
