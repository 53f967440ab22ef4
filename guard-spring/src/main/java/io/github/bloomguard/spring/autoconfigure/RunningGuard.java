package io.github.bloomguard.spring.autoconfigure;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.internal.plugin.GuardedKey;
import io.github.bloomguard.spring.GuardReport;
import io.github.bloomguard.spring.internal.aspect.GuardInterceptor;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A guard with the methods that share it. */
record RunningGuard(GuardedKey guarded, BloomGuardProperties.Chosen chosen, List<GuardInterceptor> methods) {

    Guard guard() {
        return guarded.guard();
    }

    GuardReport report() {
        // Read first, so that it is never more than the absent lookups that include it.
        long atStatement = guarded.endedAtStatement();
        GuardStatus status = guard().status();
        GuardStatus.Rebuild last = status.lastRebuild();
        return new GuardReport(
                status.name(),
                status.state(),
                reason(status),
                chosen.mode(),
                methods.stream()
                        .map(GuardInterceptor::report)
                        .sorted(Comparator.comparing(GuardReport.Method::name))
                        .toList(),
                status.keys(),
                status.capacity(),
                status.bytes(),
                status.targetFalsePositiveRate(),
                status.estimatedFalsePositiveRate(),
                status.observedFalsePositiveRate(),
                status.foundNothing(),
                status.lookups(),
                passThroughs(status),
                status.lookups().getOrDefault(Verdict.ABSENT, 0L) - atStatement,
                atStatement,
                guarded.differences(),
                status.rebuilds(),
                status.rebuilding(),
                status.progress(),
                last == null
                        ? null
                        : new GuardReport.Rebuild(last.finishedAt().toString(), last.millis(), last.fromSnapshot()));
    }

    private static @Nullable String reason(GuardStatus status) {
        String trouble = status.reason();
        return switch (status.state()) {
            case READY -> trouble;
            case WARMING, MENDING -> trouble != null ? trouble : "its filter is being built, so lookups go through";
            case SUSPENDED ->
                "an operator suspended it, so lookups go through" + (trouble == null ? "" : "; " + trouble);
            case CLOSED -> "it is closed, so lookups go through";
        };
    }

    private static Map<Verdict, Long> passThroughs(GuardStatus status) {
        Map<Verdict, Long> reasons = new EnumMap<>(status.lookups());
        reasons.remove(Verdict.ABSENT);
        reasons.remove(Verdict.MAYBE_PRESENT);
        reasons.values().removeIf(count -> count == 0);
        return Collections.unmodifiableMap(reasons);
    }
}
