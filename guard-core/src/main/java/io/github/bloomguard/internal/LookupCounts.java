package io.github.bloomguard.internal;

import io.github.bloomguard.Verdict;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What has become of one guard's lookups. Thread-safe. */
public final class LookupCounts {
    private final LongAdder[] verdicts = new LongAdder[Verdict.values().length];
    private final LongAdder endedAtStatement = new LongAdder();
    private final LongAdder foundNothing = new LongAdder();
    private final AtomicLong statementDifferences = new AtomicLong();

    LookupCounts() {
        Arrays.setAll(verdicts, verdict -> new LongAdder());
    }

    /** Counts a lookup that was judged before its statement, and returns the verdict. */
    public Verdict count(Verdict verdict) {
        counter(verdict).increment();
        return verdict;
    }

    /** Counts a lookup that was judged at its statement. */
    public void countAtStatement(Verdict verdict) {
        if (count(verdict) == Verdict.ABSENT) {
            endedAtStatement.increment();
        }
    }

    /** Counts a statement that found a row for an absent key, and returns whether it was the first. */
    public boolean countStatementDifference() {
        return statementDifferences.incrementAndGet() == 1;
    }

    void countFoundNothing() {
        foundNothing.increment();
    }

    Map<Verdict, Long> byVerdict() {
        Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
        for (Verdict verdict : Verdict.values()) {
            counts.put(verdict, counter(verdict).sum());
        }
        return Collections.unmodifiableMap(counts);
    }

    /** Picks the lookups that the filter did not decide, by the reasons that have occurred. */
    static Map<Verdict, Long> passThroughs(Map<Verdict, Long> byVerdict) {
        Map<Verdict, Long> reasons = new EnumMap<>(byVerdict);
        reasons.remove(Verdict.ABSENT);
        reasons.remove(Verdict.MAYBE_PRESENT);
        reasons.values().removeIf(count -> count == 0);
        return Collections.unmodifiableMap(reasons);
    }

    long endedAtStatement() {
        return endedAtStatement.sum();
    }

    long foundNothing() {
        return foundNothing.sum();
    }

    long statementDifferences() {
        return statementDifferences.get();
    }

    @SuppressWarnings("EnumOrdinal")
    private LongAdder counter(Verdict verdict) {
        return verdicts[verdict.ordinal()];
    }
}
