package io.github.bloomguard;

import io.github.bloomguard.filter.DeletingFilter;
import io.github.bloomguard.filter.Filter;
import java.util.List;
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
    private final Removals removals = new Removals(this::remove);
    private volatile @Nullable Replays replays;
    private volatile @Nullable Overflow overflow;
    private boolean discarded;

    /** The source's estimate less the keys held, when the filter was whole. It takes the estimate's bias out. */
    private volatile long bias;

    Generation(Filter filter, Allotment allotment) {
        this.filter = filter;
        this.allotment = allotment;
    }

    /** Adds a written key, and returns whether it was this one that made the filter crowded. */
    boolean add(Object key) {
        // A deleting filter counts every row. A plain one has nothing to do for a key that it passes already.
        boolean counts = deletes() || !holds(key);
        if (counts && !(keys() >= allotment.capacity() && overflow().add(key))) {
            Keys.add(filter, key);
        }
        Replays known = replays;
        if (known != null) {
            known.written(key);
        }
        return counts && count(1);
    }

    void addScanned(List<Object> scanned) {
        filter.addAll(scanned);
        count(scanned.size());
    }

    boolean mightContain(Object canonical, Object key, @Nullable Comparison comparison) {
        if (!holds(canonical)) {
            return false;
        }
        Replays known = replays;
        return known == null || comparison == null || !known.isAbsent(canonical, key, comparison);
    }

    private boolean holds(Object key) {
        if (Keys.mightContain(filter, key)) {
            return true;
        }
        Overflow extra = overflow;
        return extra != null && extra.mightContain(key);
    }

    boolean deletes() {
        return filter instanceof DeletingFilter;
    }

    Removals removals() {
        return removals;
    }

    /** A key that may have gone to the overflow may not be in the filter, and so must not be taken out of it. */
    private void remove(Object key) {
        Overflow extra = overflow;
        if (filter instanceof DeletingFilter deleting && (extra == null || !extra.mightContain(key))) {
            Keys.remove(deleting, key);
            keys.decrementAndGet();
        }
    }

    private synchronized Overflow overflow() {
        if (overflow == null) {
            overflow = new Overflow(allotment.settings(), allotment.capacity());
            if (discarded) {
                overflow.giveBack();
            }
        }
        return overflow;
    }

    /** Whether {@link #filter} alone has every key. */
    boolean isInOnePiece() {
        Overflow extra = overflow;
        return extra == null || extra.bytes() == 0;
    }

    long bytes() {
        Overflow extra = overflow;
        return filter.bytes() + (extra == null ? 0 : extra.bytes());
    }

    double estimatedFalsePositiveRate() {
        Overflow extra = overflow;
        return Math.min(
                1, filter.estimatedFalsePositiveRate() + (extra == null ? 0 : extra.estimatedFalsePositiveRate()));
    }

    /** Returns its memory to the budget. */
    synchronized void discard() {
        discarded = true;
        allotment.giveBack();
        if (overflow != null) {
            overflow.giveBack();
        }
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
