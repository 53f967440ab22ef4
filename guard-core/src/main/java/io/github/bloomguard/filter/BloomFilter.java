package io.github.bloomguard.filter;

import static io.github.bloomguard.filter.Words.WORD;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A Bloom filter that sets four bits in each of a few independent 64-bit words. */
final class BloomFilter extends HashedFilter implements MergeableFilter {

    /*
     * A classic filter pays a cache miss and a branch for every bit. Here one word tests four bits at once, and rejects
     * about 97% of absent keys by itself at a target of 0.1%, so the usual absent lookup is one load and one
     * well-predicted branch. The price is about 2 bits a key over the classic layout; see BloomLayout.
     *
     * Bits are only ever set, by atomic OR, so concurrent adds cannot lose each other's bits. An add that finds its
     * bits set writes nothing; its volatile read still orders it after the add that set them.
     */

    private final long[] words;
    private final int probes;

    BloomFilter(BloomLayout layout, KeyHasher hasher) {
        this(new long[layout.words()], layout.probes(), hasher);
    }

    private BloomFilter(long[] words, int probes, KeyHasher hasher) {
        super(hasher);
        this.words = words;
        this.probes = probes;
    }

    @Override
    boolean put(long hash) {
        long[] words = this.words;
        boolean changed = false;
        for (int probe = 0; probe < probes; probe++) {
            int index = BloomLayout.index(hash, words.length);
            long mask = BloomLayout.mask(hash);
            if ((Words.get(words, index) & mask) != mask) {
                changed |= ((long) WORD.getAndBitwiseOr(words, index, mask) & mask) != mask;
            }
            hash = BloomLayout.next(hash);
        }
        return changed;
    }

    /** An atomic write waits for its word alone. Reading all words first lets their cache misses overlap. */
    @Override
    void putAll(long[] hashes, int count) {
        int missing = 0;
        for (int key = 0; key < count; key++) {
            long hash = hashes[key];
            hashes[missing] = hash;
            missing += missingBits(hash) == 0 ? 0 : 1;
        }
        super.putAll(hashes, missing);
    }

    @Override
    boolean test(long hash) {
        return missingBits(words, hash) == 0 && passesLaterProbes(hash);
    }

    /** The first pass has no branch to mispredict, so the processor keeps many loads under way. */
    @Override
    void testAll(long[] hashes, int count, boolean[] answers, int offset) {
        long[] words = this.words;
        for (int key = 0; key < count; key++) {
            answers[offset + key] = missingBits(words, hashes[key]) == 0;
        }
        for (int key = 0; key < count; key++) {
            if (answers[offset + key]) {
                answers[offset + key] = passesLaterProbes(hashes[key]);
            }
        }
    }

    private boolean passesLaterProbes(long hash) {
        for (int probe = 1; probe < probes; probe++) {
            hash = BloomLayout.next(hash);
            if (missingBits(words, hash) != 0) {
                return false;
            }
        }
        return true;
    }

    private long missingBits(long hash) {
        long missing = 0;
        for (int probe = 0; probe < probes; probe++) {
            missing |= missingBits(words, hash);
            hash = BloomLayout.next(hash);
        }
        return missing;
    }

    private static long missingBits(long[] words, long hash) {
        return BloomLayout.mask(hash) & ~Words.get(words, BloomLayout.index(hash, words.length));
    }

    @Override
    public BloomFilter emptyCopy() {
        return new BloomFilter(new long[words.length], probes, hasher);
    }

    @Override
    public void merge(MergeableFilter other) {
        if (!(other instanceof BloomFilter that)
                || that.hasher.salt() != hasher.salt()
                || that.probes != probes
                || that.words.length != words.length) {
            throw new IllegalArgumentException(
                    "Only filters of one salt and size can be merged. Create the others with emptyCopy()");
        }
        for (int index = 0; index < words.length; index++) {
            long missing = Words.get(that.words, index) & ~Words.get(words, index);
            if (missing != 0) {
                long unused = (long) WORD.getAndBitwiseOr(words, index, missing);
            }
        }
    }

    boolean isEmpty() {
        for (long word : words) {
            if (word != 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long estimatedKeys() {
        int sample = Math.min(words.length, SAMPLE);
        double set = 0;
        for (int index = 0; index < sample; index++) {
            set += Long.bitCount(words[index]);
        }
        double chanceOfOneBit = (1 - Math.pow(1 - 1.0 / Long.SIZE, BloomLayout.BITS_PER_PROBE)) / words.length;
        return Math.round(Math.log1p(-set / sample / Long.SIZE) / Math.log1p(-chanceOfOneBit) / probes);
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

    @Override
    public long bytes() {
        return (long) words.length * Long.BYTES;
    }

    /** In a file: int probes | the words. */
    @Override
    void writeTo(DataOutput out) throws IOException {
        out.writeInt(probes);
        Words.write(words, out);
    }

    static BloomFilter readFrom(DataInput in, long bytes, KeyHasher hasher) throws IOException {
        int probes = in.readInt();
        if (probes < 1 || probes > BloomLayout.MAX_PROBES) {
            throw FilterFile.damaged();
        }
        return new BloomFilter(Words.read(in, bytes), probes, hasher);
    }
}
