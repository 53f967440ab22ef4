package io.github.bloomguard;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A guard at one moment. It holds no key and no salt.
 *
 * @param reason what keeps the guard from being ready, or from doing its job well; null if nothing does
 * @param keys the rows scanned plus the new keys written since
 * @param capacity the keys that the filter is sized for
 * @param estimatedFalsePositiveRate what the filter's bits say of its rate now
 * @param observedFalsePositiveRate since the start, {@code foundNothing} as a share of those and the absent lookups. A
 *     method that finds nothing for a key that exists makes it too high.
 * @param foundNothing the lookups that passed the filter and were reported to have found nothing
 * @param rebuilds the filters built so far, the first included
 * @param rebuilding whether a rebuild is running or waits for its turn
 * @param progress the scan that is running, if one is
 * @param lookups the lookups since the start, by verdict
 */
public record GuardStatus(
        String name,
        State state,
        @Nullable String reason,
        long keys,
        long capacity,
        long bytes,
        double targetFalsePositiveRate,
        double estimatedFalsePositiveRate,
        double observedFalsePositiveRate,
        long foundNothing,
        long rebuilds,
        boolean rebuilding,
        @Nullable Progress progress,
        @Nullable Rebuild lastRebuild,
        Map<Verdict, Long> lookups) {

    /** Only a ready guard ends lookups; in any other state they all go through. */
    public enum State {
        /** The first filter is not built yet. */
        WARMING,
        /** The filter is trusted. */
        READY,
        /** The write hooks may have missed a key, so the filter was dropped and a new one is on its way. */
        MENDING,
        /** An operator has switched it off. The filter is still kept current. */
        SUSPENDED,
        CLOSED
    }

    /** How far a scan has come. {@code expectedKeys} is an estimate. */
    public record Progress(long scannedKeys, long expectedKeys) {}

    /** The making of the filter that was built last. */
    public record Rebuild(Instant finishedAt, long millis, boolean fromSnapshot) {}
}
