package io.github.bloomguard.filter;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLongArray;

/** A Bloom filter of 4-bit counters. A counter that reaches 15 stays there, since it no longer knows its count. */
final class CountingFilter implements DeletingFilter {
    private static final long STUCK = 15;

    private final AtomicLongArray words;
    private final int probes;
    private final KeyHasher hasher;

    CountingFilter(long capacity, double rate, KeyHasher hasher) {
        this.words = new AtomicLongArray(Math.toIntExact(bytes(capacity, rate) / Long.BYTES));
        this.probes = (int) Math.max(1, Math.round(-Math.log(rate) / Math.log(2)));
        this.hasher = hasher;
    }

    static long bytes(long capacity, double rate) {
        return ((long) Math.ceil(-Math.log(rate) / Math.log(2) / Math.log(2) * (double) capacity / 16) + 32)
                * Long.BYTES;
    }

    @Override
    public boolean add(long key) {
        return change(hasher.hash(key), 1);
    }

    @Override
    public boolean add(CharSequence key) {
        return change(hasher.hash(key), 1);
    }

    @Override
    public boolean add(UUID key) {
        return change(hasher.hash(key), 1);
    }

    @Override
    public void addAll(Iterable<?> keys) {
        keys.forEach(key -> change(hasher.hashAny(key), 1));
    }

    @Override
    public void remove(long key) {
        change(hasher.hash(key), -1);
    }

    @Override
    public void remove(CharSequence key) {
        change(hasher.hash(key), -1);
    }

    @Override
    public void remove(UUID key) {
        change(hasher.hash(key), -1);
    }

    @Override
    public boolean mightContain(long key) {
        return test(hasher.hash(key));
    }

    @Override
    public boolean mightContain(CharSequence key) {
        return test(hasher.hash(key));
    }

    @Override
    public boolean mightContain(UUID key) {
        return test(hasher.hash(key));
    }

    @Override
    public double estimatedFalsePositiveRate() {
        int sample = Math.min(words.length(), 16_384);
        long used = 0;
        for (int index = 0; index < sample; index++) {
            long word = words.get(index);
            used += Long.bitCount((word | word >>> 1 | word >>> 2 | word >>> 3) & 0x1111_1111_1111_1111L);
        }
        return Math.pow((double) used / (16.0 * sample), probes);
    }

    @Override
    public long bytes() {
        return (long) words.length() * Long.BYTES;
    }

    private boolean change(long hash, long by) {
        boolean wasEmpty = false;
        for (int probe = 0; probe < probes; probe++, hash = BloomLayout.next(hash)) {
            int shift = (int) (hash & 15) * 4;
            long before = words.getAndUpdate(BloomLayout.index(hash, words.length()), word -> {
                long count = word >>> shift & STUCK;
                return count == STUCK || count + by < 0 ? word : word + (by << shift);
            });
            wasEmpty |= (before >>> shift & STUCK) == 0;
        }
        return wasEmpty;
    }

    private boolean test(long hash) {
        for (int probe = 0; probe < probes; probe++, hash = BloomLayout.next(hash)) {
            if ((words.get(BloomLayout.index(hash, words.length())) >>> ((hash & 15) * 4) & STUCK) == 0) {
                return false;
            }
        }
        return true;
    }
}
