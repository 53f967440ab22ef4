package io.github.bloomguard.jdbc;

import static io.github.bloomguard.Caller.OUTSIDE_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;

public final class GuardAssertions {
    private GuardAssertions() {}

    public static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30));
    }

    public static Verdict check(Guard guard, Object key) {
        return guard.check(key, OUTSIDE_TRANSACTION);
    }

    /** The keys are not called absent now, and once the guard enforces, its filter holds them. */
    public static void assertNeverAbsent(Guard guard, Object... keys) {
        soon().pollInSameThread().until(() -> {
            boolean held = true;
            for (Object key : keys) {
                Verdict verdict = check(guard, key);
                assertThat(verdict).as("the verdict on %s", key).isNotEqualTo(Verdict.ABSENT);
                held &= verdict == Verdict.MAYBE_PRESENT;
            }
            return held;
        });
    }

    public static void assertSoonAbsent(Guard guard, Object key) {
        soon().untilAsserted(() ->
                assertThat(check(guard, key)).as("%s", guard.status()).isEqualTo(Verdict.ABSENT));
    }
}
