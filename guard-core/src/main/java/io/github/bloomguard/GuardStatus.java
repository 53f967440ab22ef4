package io.github.bloomguard;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A guard at one moment. It holds no key and no salt.
 *
 * @param reason why the guard is not ready, or why its latest rebuild failed
 * @param keys the rows scanned plus the new keys written since
 * @param capacity the keys that the filter holds at its target rate
 * @param rebuilds the filters built so far, the first included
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
        long rebuilds,
        boolean rebuilding,
        Map<Verdict, Long> lookups) {

    /** Only a ready guard ends lookups; in any other state they all go through. */
    public enum State {
        /** The first filter is not built yet. */
        WARMING,
        /** The filter is trusted. */
        READY,
        /** The write hooks may have missed a key, so the filter was dropped and a new one is on its way. */
        MENDING,
        CLOSED
    }
}
