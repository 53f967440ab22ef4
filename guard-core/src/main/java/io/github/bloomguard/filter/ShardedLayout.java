package io.github.bloomguard.filter;

/**
 * A Bloom filter cut into shards, for a store that holds the words elsewhere. Each shard is laid out and hashed as a
 * filter of {@link Filter#bloom} is, and all words of a key are in one shard.
 */
public final class ShardedLayout {
    private final KeyHasher hasher;
    private final int shards;
    private final int words;
    private final int probes;

    private ShardedLayout(KeyHasher hasher, int shards, int words, int probes) {
        this.hasher = hasher;
        this.shards = shards;
        this.words = words;
        this.probes = probes;
    }

    /** Sizes a layout with a new salt, in shards of about {@code shardBytes} at most. */
    public static ShardedLayout of(long capacity, double falsePositiveRate, int shardBytes) {
        int shards = Math.toIntExact(BloomLayout.bytes(capacity, falsePositiveRate) / shardBytes + 1);
        BloomLayout shard = BloomLayout.of(capacity / shards + 1, falsePositiveRate);
        return new ShardedLayout(KeyHasher.random(), shards, shard.words(), shard.probes());
    }

    /** Reads what {@link #describe} wrote. */
    public static ShardedLayout parse(String description) {
        String[] parts = description.split(" ", -1);
        return new ShardedLayout(
                new KeyHasher(Long.parseLong(parts[0])),
                Integer.parseInt(parts[1]),
                Integer.parseInt(parts[2]),
                Integer.parseInt(parts[3]));
    }

    /** Returns the salt, the shards, the words of each and the probes of a key, with spaces between. */
    public String describe() {
        return hasher.salt() + " " + shards + " " + words + " " + probes;
    }

    public int shards() {
        return shards;
    }

    /** Returns the 64-bit words of one shard. */
    public int words() {
        return words;
    }

    /** Hashes a key that is text, an integer or a UUID. */
    public long hash(Object key) {
        return hasher.hashAny(key);
    }

    public int shardOf(long hash) {
        return BloomLayout.index(BloomLayout.next(BloomLayout.next(~hash)), shards);
    }

    /** Gives the words of its shard in which a key has bits. */
    public void forEachProbe(long hash, Probe probe) {
        for (int done = 0; done < probes; done++) {
            probe.at(BloomLayout.index(hash, words), BloomLayout.mask(hash));
            hash = BloomLayout.next(hash);
        }
    }

    /** Returns the keys that set this share of the bits. */
    public long keysAt(double fill) {
        double setByOneProbe = (double) BloomLayout.BITS_PER_PROBE / Long.SIZE;
        return Math.round(-Math.log1p(-Math.min(fill, 0.999)) / setByOneProbe / probes * words * shards);
    }

    /** Returns the chance that a key which was never added passes, judged from some of the words. */
    public double falsePositiveRate(long[] sample) {
        double passes = 0;
        for (long word : sample) {
            passes += BloomLayout.passRateOfWord(Long.bitCount(word));
        }
        return Math.pow(passes / sample.length, probes);
    }

    /** The bits of a key in one word. */
    @FunctionalInterface
    public interface Probe {
        void at(int word, long mask);
    }
}
