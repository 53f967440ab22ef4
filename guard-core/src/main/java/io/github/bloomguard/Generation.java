package io.github.bloomguard;

import io.github.bloomguard.filter.Filter;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One filter of a guard, with what is known only for as long as that filter is trusted. */
final class Generation {
    /** The share of the capacity at which a successor is built, leaving the rest for writes in the meantime. */
    private static final double CROWDED = 0.9;

    /** The share of the keys that may be deleted ones, and how many are too few to matter. */
    private static final double STALE = 0.25;

    private static final long FEW = 1_000;

    private final Filter filter;
    private final Allotment allotment;
    private final AtomicLong keys = new AtomicLong();
    private volatile @Nullable Replays replays;

    /** The source's estimate less the keys held, when the filter was whole. It takes the estimate's bias out. */
    private volatile long bias;

    Generation(Filter filter, Allotment allotment) {
        this.filter = filter;
        this.allotment = allotment;
    }

    /** Adds a written key, and returns whether it was this one that made the filter crowded. */
    boolean add(Object key) {
        boolean added = key instanceof String text
                ? filter.add(text)
                : key instanceof UUID uuid ? filter.add(uuid) : filter.add(((Number) key).longValue());
        Replays known = replays;
        if (known != null) {
            known.written(key);
        }
        return added && count(1);
    }

    void addScanned(List<Object> scanned) {
        filter.addAll(scanned);
        count(scanned.size());
    }

    boolean mightContain(Object canonical, Object key, @Nullable Comparison comparison) {
        boolean passes = canonical instanceof String text
                ? filter.mightContain(text)
                : canonical instanceof UUID uuid
                        ? filter.mightContain(uuid)
                        : filter.mightContain(((Number) canonical).longValue());
        if (!passes) {
            return false;
        }
        Replays known = replays;
        return known == null || comparison == null || !known.isAbsent(canonical, key, comparison);
    }

    Replays replays() {
        Replays known = replays;
        return known != null ? known : createReplays();
    }

    private synchronized Replays createReplays() {
        if (replays == null) {
            replays = new Replays();
        }
        return replays;
    }

    /** Counts keys, and returns whether it was these that made the filter crowded. */
    boolean count(long added) {
        long total = keys.addAndGet(added);
        return isCrowded(total) && !isCrowded(total - added);
    }

    boolean isCrowded() {
        return isCrowded(keys());
    }

    private boolean isCrowded(long total) {
        return (double) total > (double) allotment.capacity() * CROWDED;
    }

    long bias() {
        return bias;
    }

    void setBias(long bias) {
        this.bias = bias;
    }

    /** Tells from a new estimate whether so many rows were deleted that their keys should leave the filter. */
    boolean isStale(long estimatedKeys) {
        long held = keys();
        return (double) (held + bias - estimatedKeys) > Math.max((double) FEW, (double) held * STALE);
    }

    long keys() {
        return keys.get();
    }

    Filter filter() {
        return filter;
    }

    Allotment allotment() {
        return allotment;
    }
}
