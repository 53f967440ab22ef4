package io.github.bloomguard.filter;

import io.github.bloomguard.internal.bits.FilterLimits;

/**
 * The formulas of the classic Bloom filter, for planning and comparison. The filters here are laid out otherwise: {@link
 * FilterKind#bytes} and {@link #scalableBytes} give their true memory.
 */
public final class Sizing {
    private static final double LN2 = Math.log(2);

    private Sizing() {}

    /** Returns the bits that a classic filter needs: m = -n ln p / (ln 2)^2. */
    public static long classicBits(long keys, double falsePositiveRate) {
        FilterLimits.check(keys, falsePositiveRate);
        return (long) Math.ceil((double) keys * -Math.log(falsePositiveRate) / (LN2 * LN2));
    }

    /** Returns the best number of hashes for a classic filter: k = (m / n) ln 2, rounded, and at least 1. */
    public static int classicHashes(long keys, long bits) {
        checkAtLeast(1, keys, "keys");
        checkAtLeast(1, bits, "bits");
        return (int) Math.max(1, Math.rint((double) bits / (double) keys * LN2));
    }

    /** Returns the false-positive rate of a classic filter: p = (1 - e^(-kn/m))^k. */
    public static double classicRate(long keys, long bits, int hashes) {
        checkAtLeast(0, keys, "keys");
        checkAtLeast(1, bits, "bits");
        checkAtLeast(1, hashes, "hashes");
        return Math.pow(-Math.expm1(-hashes * (double) keys / (double) bits), hashes);
    }

    /** Returns the memory that {@link Filter#scalable} takes once it holds this many keys. */
    public static long scalableBytes(long initialCapacity, double falsePositiveRate, long keys) {
        return ScalableFilter.bytes(initialCapacity, falsePositiveRate, keys);
    }

    private static void checkAtLeast(long least, long value, String what) {
        if (value < least) {
            throw new IllegalArgumentException("The " + what + " must be at least " + least + ", but are " + value);
        }
    }
}
