package io.github.bloomguard;

/** The memory that the filters of some guards may take together, those being rebuilt included. Thread-safe. */
public final class MemoryBudget {
    /** Shared by all guards that are given no other. */
    static final MemoryBudget QUARTER_OF_HEAP =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 4);

    /** A guard gets this much whatever the others have taken. */
    private static final long SMALLEST_FILTER = 1_024;

    private final long limit;
    private long used;

    /**
     * Creates a budget.
     *
     * @throws IllegalArgumentException if it is below 4 KiB, or would leave less than a tenth of the heap
     */
    public MemoryBudget(long bytes) {
        long heap = Runtime.getRuntime().maxMemory();
        if (bytes < 4 * SMALLEST_FILTER || bytes > heap / 10 * 9) {
            throw new IllegalArgumentException(
                    "The filters' memory must be from 4096 bytes to nine tenths of the heap of " + heap
                            + " bytes, but is " + bytes);
        }
        this.limit = bytes;
    }

    /**
     * Takes as much as is wanted, but at most half of what other guards leave, so that a successor fits beside it.
     *
     * @param own what the same guard holds already
     */
    public synchronized long take(long wanted, long own) {
        long free = limit - used;
        long granted = Math.min(wanted, Math.max(SMALLEST_FILTER, Math.min(free, (free + own) / 2)));
        used += granted;
        return granted;
    }

    /** Returns what {@link #take} granted. */
    public synchronized void giveBack(long bytes) {
        used -= bytes;
    }

    @Override
    public String toString() {
        return limit + " bytes";
    }
}
