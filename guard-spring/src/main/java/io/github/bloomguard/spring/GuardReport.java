package io.github.bloomguard.spring;

import io.github.bloomguard.GuardStatus.Progress;
import io.github.bloomguard.GuardStatus.State;
import io.github.bloomguard.Verdict;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A guard and its methods at one moment. It holds no key and no salt. Counts begin when the context starts.
 *
 * @param reason what keeps the guard from being ready, or from doing its job well; null only if nothing does
 * @param keys the rows scanned plus the new keys written since
 * @param capacity the keys that the filter is sized for
 * @param estimatedFalsePositiveRate what the filter's bits say of its rate now
 * @param observedFalsePositiveRate {@code foundNothing} as a share of those and the absent lookups
 * @param foundNothing the lookups that passed the filter and found nothing
 * @param lookups all lookups, by verdict. In shadow mode the absent ones went through too.
 * @param passThroughs those lookups that the filter did not decide, by the reasons that have occurred
 * @param rebuilds the filters built so far, the first included
 * @param rebuilding whether a rebuild is running or waits for its turn
 * @param progress the scan that is running, if one is
 */
public record GuardReport(
        String name,
        State state,
        @Nullable String reason,
        Mode mode,
        List<Method> methods,
        long keys,
        long capacity,
        long bytes,
        double targetFalsePositiveRate,
        double estimatedFalsePositiveRate,
        double observedFalsePositiveRate,
        long foundNothing,
        Map<Verdict, Long> lookups,
        Map<Verdict, Long> passThroughs,
        long rebuilds,
        boolean rebuilding,
        @Nullable Progress progress,
        @Nullable Rebuild lastRebuild) {

    public enum Mode {
        /** A lookup of an absent key is answered at once. */
        ENFORCE,
        /** Every call goes through, and its result is compared with the guard's answer. */
        SHADOW
    }

    /** A guarded method, and how often in shadow mode its result was not what the guard would have answered. */
    public record Method(String name, long shadowDifferences) {}

    /**
     * The making of the filter that was built last.
     *
     * @param finishedAt an ISO 8601 instant. It is text because Boot's JMX mapper may not know {@code java.time}.
     */
    public record Rebuild(String finishedAt, long millis, boolean fromSnapshot) {}
}
