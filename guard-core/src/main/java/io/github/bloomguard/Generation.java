package io.github.bloomguard;

import io.github.bloomguard.filter.DeletingFilter;
import io.github.bloomguard.filter.Filter;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One filter on the heap, from its scan until it is replaced. */
final class Generation {
    private final Filter filter;
    private final Allotment allotment;
    private final AtomicLong keys = new AtomicLong();
    private final AtomicBoolean askedForSuccessor = new AtomicBoolean();
    private final Removals removals = new Removals(this::remove);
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
        boolean counts = deletes() || !mightContain(key);
        if (counts && !(keys() >= allotment.capacity() && overflow().add(key))) {
            Keys.add(filter, key);
        }
        return counts && count(1);
    }

    /** Returns what takes the batches of a scan. */
    Consumer<List<Object>> scanned(ChangeFeed feed) {
        return batch -> {
            if (deletes() && removals.areIgnored()) {
                // The scan has its snapshot by now. Once the feed has caught up, no delete that it reports can be in
                // it.
                try {
                    feed.verify();
                } catch (Exception e) {
                    throw new Scan.Overtaken();
                }
                removals.hold();
            }
            filter.addAll(batch);
            count(batch.size());
        };
    }

    boolean mightContain(Object key) {
        if (Keys.mightContain(filter, key)) {
            return true;
        }
        Overflow extra = overflow;
        return extra != null && extra.mightContain(key);
    }

    private boolean deletes() {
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

    /** Counts keys, and returns whether it was these that made the filter crowded. */
    boolean count(long added) {
        long total = keys.addAndGet(added);
        return isCrowded(total) && !isCrowded(total - added);
    }

    /** True only once: deletes let a filter become crowded again and again, and each request would end a back-off. */
    boolean askForSuccessor() {
        return askedForSuccessor.compareAndSet(false, true);
    }

    boolean isCrowded() {
        return isCrowded(keys());
    }

    private boolean isCrowded(long total) {
        return StoredFilter.isCrowded(total, allotment.capacity());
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
        return StoredFilter.isStale(held, held + bias - estimatedKeys);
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
