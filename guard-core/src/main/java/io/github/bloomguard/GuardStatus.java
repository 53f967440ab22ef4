package io.github.bloomguard;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A guard and its methods at one moment. It holds no key and no salt. Counts begin when the guard starts.
 *
 * @param reason what keeps the guard from being ready, or from doing its job well; null if nothing does
 * @param methods those that a Spring application has annotated
 * @param keys the rows scanned plus the new keys written since
 * @param capacity the keys that the filter is sized for
 * @param estimatedFalsePositiveRate what the filter's bits say of its rate now
 * @param observedFalsePositiveRate {@code foundNothing} as a share of those and the absent lookups
 * @param foundNothing the lookups that passed the filter and found nothing
 * @param lookups all lookups, by verdict. In shadow mode the absent ones went through too.
 * @param passThroughs those lookups that the filter did not decide, by the reasons that have occurred
 * @param endedBeforeCache the absent lookups that the aspect or {@link Guard#check} answered
 * @param endedAtStatement those that the JDBC plugin answered
 * @param statementDifferences the statements that ran for an absent key, as all do in shadow mode, and found a row
 * @param rebuilds the filters built so far, the first included
 * @param rebuilding whether a rebuild is running or waits for its turn
 * @param progress the scan that is running, if one is
 */
public record GuardStatus(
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
        long endedBeforeCache,
        long endedAtStatement,
        long statementDifferences,
        long rebuilds,
        boolean rebuilding,
        @Nullable Progress progress,
        @Nullable Rebuild lastRebuild) {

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

    public enum Mode {
        /** A lookup of an absent key is answered at once. */
        ENFORCE,
        /** Every call goes through, and its result is compared with the guard's answer. */
        SHADOW
    }

    /** Where a method's calls with absent keys end. */
    public enum Answered {
        /** At the aspect, before the cache and the transaction. */
        BEFORE_CACHE,
        /** At the statement for now, and before the cache once a call has proved the method. */
        ON_PROBATION,
        /** At the statement, if that is a lookup. */
        AT_STATEMENT,
        /** The aspect cannot answer them, and the JDBC plugin is switched off. */
        NOWHERE
    }

    /**
     * A guarded method.
     *
     * @param shadowDifferences how often in shadow mode its result was not what the guard would have answered
     * @param reason why it is answered there
     */
    public record Method(String name, long shadowDifferences, Answered answered, String reason) {}

    /**
     * The making of the filter that was built last.
     *
     * @param finishedAt an ISO 8601 instant. It is text because Boot's JMX mapper may not know {@code java.time}.
     */
    public record Rebuild(String finishedAt, long millis, boolean fromSnapshot) {}
}
