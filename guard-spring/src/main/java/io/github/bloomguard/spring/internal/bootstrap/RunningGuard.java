package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.internal.FilterGuard;
import io.github.bloomguard.spring.internal.aspect.GuardInterceptor;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A guard with the methods that share it. */
record RunningGuard(FilterGuard guard, BloomGuardProperties.Chosen chosen, List<GuardInterceptor> methods) {

    GuardStatus report() {
        return guard.status(
                chosen.mode(),
                methods.stream()
                        .map(GuardInterceptor::report)
                        .sorted(Comparator.comparing(GuardStatus.Method::name))
                        .toList(),
                RunningGuard::reason);
    }

    /** Every state but the ready one is a reason, so that health and meters show the guard as degraded. */
    private static @Nullable String reason(GuardStatus.State state, @Nullable String trouble) {
        return switch (state) {
            case READY -> trouble;
            case WARMING, MENDING -> trouble != null ? trouble : "its filter is being built, so lookups go through";
            case SUSPENDED ->
                "an operator suspended it, so lookups go through" + (trouble == null ? "" : "; " + trouble);
            case CLOSED -> "it is closed, so lookups go through";
        };
    }
}
