package io.github.bloomguard;

import io.github.bloomguard.filter.Filter;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** One filter of a guard, sized for a table's keys with room to grow. */
final class Generation {
    private static final long MIN_CAPACITY = 10_000;
    private static final double ROOM = 1.5;

    /** The share of the capacity at which a successor is built, leaving the rest for writes in the meantime. */
    private static final double CROWDED = 0.9;

    private final Filter filter;
    private final long capacity;
    private final AtomicLong keys = new AtomicLong();

    Generation(long expectedKeys, GuardSettings settings) {
        this.capacity = Math.max(MIN_CAPACITY, (long) ((double) expectedKeys * ROOM));
        this.filter = Filter.bloom(capacity, settings.falsePositiveRate());
    }

    /** Adds a canonical key without counting it, and returns whether it was new. */
    boolean add(Object key) {
        if (key instanceof String text) {
            return filter.add(text);
        }
        return key instanceof UUID uuid ? filter.add(uuid) : filter.add(((Number) key).longValue());
    }

    /** Adds and counts the canonical keys of scanned rows. */
    void addScanned(List<Object> scanned) {
        filter.addAll(scanned);
        count(scanned.size());
    }

    boolean mightContain(Object key) {
        if (key instanceof String text) {
            return filter.mightContain(text);
        }
        return key instanceof UUID uuid ? filter.mightContain(uuid) : filter.mightContain(((Number) key).longValue());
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
        return (double) total > (double) capacity * CROWDED;
    }

    long keys() {
        return keys.get();
    }

    long capacity() {
        return capacity;
    }

    long bytes() {
        return filter.bytes();
    }
}
