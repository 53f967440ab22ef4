package io.github.bloomguard.filter;

import io.github.bloomguard.internal.bits.FilterLimits;

/**
 * How a cuckoo filter divides a 64-bit bucket into slots. A slot has a fingerprint in its low bits, and above them a
 * counter of the adds after the first. An empty slot is zero.
 */
class CuckooLayout {
    private static final int MIN_SLOTS = 2;
    private static final int MAX_SLOTS = 6;
    private static final int MIN_COUNTER_BITS = 2;
    private static final int MAX_COUNTER_BITS = 4;

    /** The share of the slots that can be filled with short chains of moves, by the slots in a bucket. */
    private static final double[] LOAD = {0, 0, 0.82, 0.90, 0.94, 0.95, 0.95};

    /** A small table fills unevenly; these absorb that. */
    private static final int SPARE_BUCKETS = 32;

    private static final int BUCKETS_PER_SPILL_WORD = 32;

    final int slots;
    final int fingerprintBits;
    final int slotBits;
    final long fingerprintMask;
    final long slotMask;

    /** The lowest bit of every slot. */
    private final long lowBits;

    CuckooLayout(int slots, int fingerprintBits) {
        this.slots = slots;
        this.fingerprintBits = fingerprintBits;
        this.slotBits = Long.SIZE / slots;
        this.fingerprintMask = (1L << fingerprintBits) - 1;
        this.slotMask = (1L << slotBits) - 1;
        long low = 0;
        for (int slot = 0; slot < slots; slot++) {
            low |= 1L << (slot * slotBits);
        }
        this.lowBits = low;
    }

    static boolean isValid(int slots, int fingerprintBits) {
        return slots >= MIN_SLOTS
                && slots <= MAX_SLOTS
                && fingerprintBits >= Long.SIZE / slots - MAX_COUNTER_BITS
                && fingerprintBits <= Long.SIZE / slots - MIN_COUNTER_BITS;
    }

    /** The layout that takes the least memory, and of those the one with the widest counter. */
    static CuckooLayout of(double rate) {
        CuckooLayout best = new CuckooLayout(MIN_SLOTS, Long.SIZE / MIN_SLOTS - MAX_COUNTER_BITS);
        for (int slots = MIN_SLOTS; slots <= MAX_SLOTS; slots++) {
            for (int counterBits = MAX_COUNTER_BITS; counterBits >= MIN_COUNTER_BITS; counterBits--) {
                CuckooLayout layout = new CuckooLayout(slots, Long.SIZE / slots - counterBits);
                if (layout.keysPerBucket(rate) > best.keysPerBucket(rate)) {
                    best = layout;
                }
            }
        }
        return best;
    }

    static long bytes(long capacity, double rate) {
        FilterLimits.check(capacity, rate);
        double buckets = of(rate).buckets(capacity, rate);
        return (long) ((buckets + spillWords(buckets)) * Long.BYTES);
    }

    double buckets(long capacity, double rate) {
        return Math.ceil((double) capacity / keysPerBucket(rate)) + SPARE_BUCKETS;
    }

    static double spillWords(double buckets) {
        return Math.ceil(buckets / BUCKETS_PER_SPILL_WORD);
    }

    /** A lookup compares its fingerprint with those of two buckets. */
    private double keysPerBucket(double rate) {
        return Math.min(LOAD[slots] * slots, rate * (double) fingerprintMask / 2);
    }

    /** From the hash's low half, and never zero. */
    long fingerprint(long hash) {
        return (((hash & 0xFFFF_FFFFL) * fingerprintMask) >>> Integer.SIZE) + 1;
    }

    /**
     * Returns one bit for each slot with this fingerprint, or for each empty slot if it is zero. All slots are compared at
     * once: adding all ones to a difference carries into the counter's lowest bit unless the difference is zero.
     */
    long matches(long bucket, long fingerprint) {
        long fingerprints = lowBits * fingerprintMask;
        long differences = (bucket & fingerprints) ^ (lowBits * fingerprint);
        return ~(differences + fingerprints) & (lowBits << fingerprintBits);
    }

    /** Where the first of the {@link #matches} begins. */
    int shiftOfFirst(long matches) {
        return Long.numberOfTrailingZeros(matches) - fingerprintBits;
    }
}
