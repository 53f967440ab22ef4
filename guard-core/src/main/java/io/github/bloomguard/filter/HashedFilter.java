package io.github.bloomguard.filter;

import io.github.bloomguard.internal.bits.KeyHasher;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** Turns keys into hashes, so that each kind of filter deals in hashes alone. */
abstract class HashedFilter implements Filter {

    /** The words from which estimates are made. Keys fall evenly, so the first are as good as any. */
    static final int SAMPLE = 16_384;

    /** Hashing this many keys before probing any lets the probes' cache misses overlap. */
    private static final int BATCH = 256;

    final KeyHasher hasher;

    HashedFilter(KeyHasher hasher) {
        this.hasher = hasher;
    }

    /** Adds a hash, and returns whether it was certainly new. */
    abstract boolean put(long hash);

    abstract boolean test(long hash);

    /** Writes what follows the salt in a file. */
    abstract void writeTo(DataOutput out) throws IOException;

    /** Returns a filter with every key added so far, whose size will not change while it is written. */
    HashedFilter atPresentSize() {
        return this;
    }

    /** Adds the first {@code count} hashes, and may overwrite them. */
    void putAll(long[] hashes, int count) {
        for (int key = 0; key < count; key++) {
            put(hashes[key]);
        }
    }

    /** Sets the answers of the first {@code count} hashes that pass, and may overwrite the hashes. */
    void testAll(long[] hashes, int count, boolean[] answers, int offset) {
        for (int key = 0; key < count; key++) {
            answers[offset + key] = test(hashes[key]);
        }
    }

    @Override
    public final boolean add(long key) {
        return put(hasher.hash(key));
    }

    @Override
    public final boolean add(CharSequence key) {
        return put(hasher.hash(key));
    }

    @Override
    public final boolean add(UUID key) {
        return put(hasher.hash(key));
    }

    @Override
    public final boolean add(byte[] key) {
        return put(hasher.hash(key));
    }

    @Override
    public final void addAll(Iterable<?> keys) {
        long[] hashes = new long[BATCH];
        int count = 0;
        for (Object key : keys) {
            hashes[count++] = hasher.hashAny(key);
            if (count == BATCH) {
                putAll(hashes, count);
                count = 0;
            }
        }
        putAll(hashes, count);
    }

    @Override
    public final boolean mightContain(long key) {
        return test(hasher.hash(key));
    }

    @Override
    public final boolean mightContain(CharSequence key) {
        return test(hasher.hash(key));
    }

    @Override
    public final boolean mightContain(UUID key) {
        return test(hasher.hash(key));
    }

    @Override
    public final boolean mightContain(byte[] key) {
        return test(hasher.hash(key));
    }

    @Override
    public final boolean[] mightContainEach(long[] keys) {
        boolean[] answers = new boolean[keys.length];
        long[] hashes = new long[Math.min(BATCH, keys.length)];
        for (int done = 0, count; done < keys.length; done += count) {
            count = Math.min(BATCH, keys.length - done);
            for (int key = 0; key < count; key++) {
                hashes[key] = hasher.hash(keys[done + key]);
            }
            testAll(hashes, count, answers, done);
        }
        return answers;
    }

    @Override
    public final boolean[] mightContainEach(List<?> keys) {
        boolean[] answers = new boolean[keys.size()];
        long[] hashes = new long[Math.min(BATCH, answers.length)];
        int done = 0;
        int count = 0;
        for (Object key : keys) {
            hashes[count++] = hasher.hashAny(key);
            if (count == BATCH) {
                testAll(hashes, count, answers, done);
                done += count;
                count = 0;
            }
        }
        testAll(hashes, count, answers, done);
        return answers;
    }
}
