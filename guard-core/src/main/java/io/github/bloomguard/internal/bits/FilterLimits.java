package io.github.bloomguard.internal.bits;

import java.io.IOException;

/** The sizes and rates that a filter can have. */
public final class FilterLimits {
    /** The most memory that one array of words can take. */
    public static final long MAX_BYTES = (Integer.MAX_VALUE - 8L) * Long.BYTES;

    private FilterLimits() {}

    public static void check(long capacity, double rate) {
        if (capacity < 0) {
            throw new IllegalArgumentException("The capacity must not be negative, but is " + capacity);
        }
        if (!isRate(rate)) {
            throw new IllegalArgumentException("The false-positive rate must be from 1e-9 to 0.5, but is " + rate);
        }
    }

    public static boolean isRate(double rate) {
        return rate >= 1e-9 && rate <= 0.5;
    }

    /** The error for a file that describes a filter beyond these limits, or fails its checksum. */
    public static IOException damagedFile() {
        return new IOException("The filter file is damaged");
    }
}
