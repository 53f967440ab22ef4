package io.github.bloomguard.filter;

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
    public long bytes() {
        return (long) words.length * Long.BYTES;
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
