package io.github.bloomguard;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One guard's filter in its {@link Store}, through all its rebuilds. Keys are canonical. {@link #build}, {@link #review}
 * and {@link #save} are called by one thread at a time, and the rest by any.
 */
public interface StoredFilter extends AutoCloseable {

    /** How a build got its filter. */
    enum Built {
        SCANNED,
        LOADED,
        /** There turned out to be nothing to do. */
        UNCHANGED
    }

    /** What a lookup consults. */
    interface View {
        /** The {@link #revision} of a filter that can change unseen. */
        long UNTRACKED = -1;

        /** Grows once a key has been added or the filter replaced. While it stays the same, a miss stays a miss. */
        default long revision() {
            return UNTRACKED;
        }

        /** Returns {@code MAYBE_PRESENT}, {@code ABSENT} for a miss that has yet to be confirmed, or a doubt. */
        Verdict probe(Object key);

        default List<Verdict> probeAll(List<Object> keys) {
            return keys.stream().map(this::probe).toList();
        }

        /** Judges a key that {@link #probe} missed, now that the feed has confirmed it is up to date. */
        Verdict probeAgain(Object key);
    }

    /** The figures of {@link GuardStatus}. */
    record Measures(long keys, long capacity, long bytes, double estimatedFalsePositiveRate) {
        public static final Measures NONE = new Measures(0, 0, 0, 0);
    }

    /** The capacity for a table of this size, with room to grow. */
    static long capacityFor(long keys) {
        return Math.max(10_000, keys + keys / 2);
    }

    /** Whether a successor is due. The rest of the capacity is for the writes in the meantime. */
    static boolean isCrowded(long keys, long capacity) {
        return keys > capacity / 10 * 9;
    }

    /** Whether so many rows were deleted that their keys should leave the filter. */
    static boolean isStale(long keys, long deleted) {
        return deleted > Math.max(1_000, keys / 4);
    }

    /** Returns null while no filter is trusted. */
    @Nullable
    View view();

    /**
     * Attaches to the feed and makes a whole filter serve. If it throws, the former one serves on.
     *
     * @param afresh whether the filter must come from a scan that has not begun yet
     */
    Built build(boolean afresh) throws Exception;

    /** Returns how many builds in a row, up to the latest, have failed in a way that cost the database a scan. */
    int failedScans();

    void written(Object key);

    default void deleted(Object key) {}

    /** Stops trusting the filter and any that is being built, and returns whether one was serving. */
    boolean drop();

    /** Requests a build if the table has shrunk. Called now and then. */
    void review() throws Exception;

    /** Keeps the filter for the next process, if the store does. Never throws. */
    default void save() {}

    Measures measures();

    GuardStatus.@Nullable Progress progress();

    /** Returns what keeps the filter from doing its job well, or null. */
    @Nullable
    String trouble();

    @Override
    void close();
}
