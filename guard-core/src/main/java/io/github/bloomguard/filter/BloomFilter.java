package io.github.bloomguard.filter;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.UUID;

/** A Bloom filter that sets four bits in each of a few independent 64-bit words. */
final class BloomFilter implements Filter {

    /*
     * A classic filter pays a cache miss and a branch for every bit. Here one word tests four bits at once, and rejects
     * about 97% of absent keys by itself at a target of 0.1%, so the usual absent lookup is one load and one
     * well-predicted branch. The price is about 2 bits a key over the classic layout; see BloomLayout.
     *
     * Bits are only ever set, by atomic OR, so concurrent adds cannot lose each other's bits. An add that finds its
     * bits set writes nothing; its volatile read still orders it after the add that set them.
     */

    private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    private static final int BATCH = 256;
    private static final int SAMPLE = 16_384;

    private final long[] words;
    private final int probes;
    private final KeyHasher hasher;

    BloomFilter(BloomLayout layout, KeyHasher hasher) {
        this.words = new long[layout.words()];
        this.probes = layout.probes();
        this.hasher = hasher;
    }

    @Override
    public boolean add(long key) {
        return set(hasher.hash(key));
    }

    @Override
    public boolean add(CharSequence key) {
        return set(hasher.hash(key));
    }

    @Override
    public boolean add(UUID key) {
        return set(hasher.hash(key));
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
        int sample = Math.min(words.length, SAMPLE);
        double passes = 0;
        for (int index = 0; index < sample; index++) {
            passes += Math.pow((double) Long.bitCount(words[index]) / Long.SIZE, BloomLayout.BITS_PER_PROBE);
        }
        return Math.pow(passes / sample, probes);
    }

    /** The body of a file: long salt | int probes | the words. */
    void writeTo(DataOutput out) throws IOException {
        out.writeLong(hasher.salt());
        out.writeInt(probes);
        Words.write(words, out);
    }

    static BloomFilter readFrom(DataInput in, long bytes) throws IOException {
        long salt = in.readLong();
        int probes = in.readInt();
        if (probes < 1 || probes > BloomLayout.MAX_PROBES || bytes < Long.BYTES || bytes > MAX_BYTES) {
            throw FilterFile.damaged();
        }
        BloomFilter filter = new BloomFilter(new BloomLayout((int) (bytes / Long.BYTES), probes), new KeyHasher(salt));
        Words.read(filter.words, in);
        return filter;
    }

    @Override
    public long bytes() {
        return (long) words.length * Long.BYTES;
    }

    @Override
    public void addAll(Iterable<?> keys) {
        long[] hashes = new long[BATCH];
        int count = 0;
        for (Object key : keys) {
            hashes[count++] = hasher.hashAny(key);
            if (count == BATCH) {
                setAll(hashes, count);
                count = 0;
            }
        }
        setAll(hashes, count);
    }

    /** An atomic write waits for its word alone. Reading all words first lets their cache misses overlap. */
    private void setAll(long[] hashes, int count) {
        int missing = 0;
        for (int key = 0; key < count; key++) {
            long hash = hashes[key];
            hashes[missing] = hash;
            missing += missingBits(hash) == 0 ? 0 : 1;
        }
        for (int key = 0; key < missing; key++) {
            set(hashes[key]);
        }
    }

    private long missingBits(long hash) {
        long missing = 0;
        for (int probe = 0; probe < probes; probe++) {
            missing |= BloomLayout.mask(hash) & ~(long) WORD.getVolatile(words, BloomLayout.index(hash, words.length));
            hash = BloomLayout.next(hash);
        }
        return missing;
    }

    private boolean set(long hash) {
        boolean changed = false;
        for (int probe = 0; probe < probes; probe++) {
            int index = BloomLayout.index(hash, words.length);
            long mask = BloomLayout.mask(hash);
            if (((long) WORD.getVolatile(words, index) & mask) != mask) {
                changed |= ((long) WORD.getAndBitwiseOr(words, index, mask) & mask) != mask;
            }
            hash = BloomLayout.next(hash);
        }
        return changed;
    }

    private boolean test(long hash) {
        for (int probe = 0; probe < probes; probe++) {
            long mask = BloomLayout.mask(hash);
            if (((long) WORD.getVolatile(words, BloomLayout.index(hash, words.length)) & mask) != mask) {
                return false;
            }
            hash = BloomLayout.next(hash);
        }
        return true;
    }
}
