package io.github.bloomguard.filter;

/**
 * How large a Bloom filter is, and where a hash puts its bits.
 *
 * @param words the number of 64-bit words
 * @param probes the number of words in which a key sets four bits
 */
record BloomLayout(int words, int probes) {
    static final int BITS_PER_PROBE = 4;
    static final int MAX_PROBES = 8;

    /** A probe fewer is worth this much more memory. */
    private static final double MEMORY_FOR_SPEED = 1.1;

    /** The rate of a filter of few words swings with how its keys fall; these absorb that. */
    private static final int SPARE_WORDS = 32;

    /** The chance that a probe passes a word in which {@code index} probes have set their bits. */
    private static final double[] PASS_RATE = passRates(256);

    static BloomLayout of(long capacity, double rate) {
        Sizing.check(capacity, rate);
        return atAnyRate(capacity, rate);
    }

    /** The layers of a scalable filter go below the lowest rate that a user may ask for. */
    static BloomLayout atAnyRate(long capacity, double rate) {
        int probes = probesFor(rate);
        return new BloomLayout(Words.count(bytes(capacity, rate, probes), capacity, rate), probes);
    }

    static long bytes(long capacity, double rate) {
        Sizing.check(capacity, rate);
        return bytes(capacity, rate, probesFor(rate));
    }

    /** Sizes a filter from this layout's own rate, which is higher than the classic formula's. */
    private static long bytes(long capacity, double rate, int probes) {
        return (long) ((Math.ceil(wordsPerKey(probes, rate) * (double) capacity) + SPARE_WORDS) * Long.BYTES);
    }

    private static int probesFor(double rate) {
        double least = Double.MAX_VALUE;
        for (int probes = 1; probes <= MAX_PROBES; probes++) {
            least = Math.min(least, wordsPerKey(probes, rate));
        }
        int probes = 1;
        while (wordsPerKey(probes, rate) > least * MEMORY_FOR_SPEED) {
            probes++;
        }
        return probes;
    }

    private static double wordsPerKey(int probes, double rate) {
        return probes / loadFor(Math.pow(rate, 1.0 / probes));
    }

    /** The word of a probe, from the hash's high bits. */
    static int index(long hash, int words) {
        return (int) Math.multiplyHigh(hash >>> 1, 2L * words);
    }

    /** The four bits of a probe, from the hash's low 24 bits. A shift uses only the low six bits of its distance. */
    static long mask(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
    }

    /** The hash of the next probe. */
    static long next(long hash) {
        long product = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 32);
    }

    /** The highest mean number of probes a word can take and still pass no more than {@code rate} of other probes. */
    private static double loadFor(double rate) {
        double low = 0;
        double high = 100;
        for (int step = 0; step < 60; step++) {
            double load = (low + high) / 2;
            if (passRate(load) > rate) {
                high = load;
            } else {
                low = load;
            }
        }
        return low;
    }

    /** The probes that a word has taken follow a Poisson distribution. */
    private static double passRate(double load) {
        double rate = 0;
        double chance = Math.exp(-load);
        for (int taken = 0; taken < PASS_RATE.length; taken++) {
            rate += chance * PASS_RATE[taken];
            chance *= load / (taken + 1);
        }
        return rate;
    }

    private static double[] passRates(int length) {
        double[] rates = new double[length];
        double[] chanceOfBitsSet = new double[Long.SIZE + 1];
        chanceOfBitsSet[0] = 1;
        for (int taken = 1; taken < length; taken++) {
            for (int bit = 0; bit < BITS_PER_PROBE; bit++) {
                for (int set = Long.SIZE; set > 0; set--) {
                    chanceOfBitsSet[set] =
                            (chanceOfBitsSet[set] * set + chanceOfBitsSet[set - 1] * (Long.SIZE - set + 1)) / Long.SIZE;
                }
                chanceOfBitsSet[0] = 0;
            }
            for (int set = 1; set <= Long.SIZE; set++) {
                rates[taken] += chanceOfBitsSet[set] * Math.pow((double) set / Long.SIZE, BITS_PER_PROBE);
            }
        }
        return rates;
    }
}
