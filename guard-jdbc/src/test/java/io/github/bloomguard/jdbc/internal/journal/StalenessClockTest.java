package io.github.bloomguard.jdbc.internal.journal;

import static io.github.bloomguard.Transaction.NONE;
import static io.github.bloomguard.Transaction.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class StalenessClockTest {
    private static final long MS = 1_000_000;

    private final AtomicLong commits = new AtomicLong();
    private final StalenessClock clock = new StalenessClock(Duration.ofMillis(100), commits::get, 0);

    @Test
    void aSyncCoversLookupsForTheStalenessFromWhenItWasSentButNoOpenTransaction() {
        assertThat(clock.covers(0, NONE)).isFalse();
        clock.send(false, 0);
        clock.finish(SyncOutcome.WRITTEN, 30 * MS);

        assertThat(clock.asksForLease()).isFalse();
        assertThat(clock.covers(100 * MS, NONE)).isTrue();
        assertThat(clock.covers(100 * MS + 1, NONE)).isFalse();
        assertThat(clock.covers(30 * MS, OPEN)).isFalse();
    }

    @Test
    void anOwnCommitNeedsASyncThatIsSentAfterItAndNobodyWaitsForThat() {
        clock.send(false, 0);
        commits.incrementAndGet();
        clock.finish(SyncOutcome.QUIET, MS);

        assertThat(clock.covers(2 * MS, NONE)).isFalse();
        assertThat(clock.missed(2 * MS, NONE)).isFalse();
        assertThat(clock.nanosUntilQuickSync(2 * MS)).isZero();
        clock.send(false, 2 * MS);
        clock.finish(SyncOutcome.WRITTEN, 3 * MS);
        assertThat(clock.covers(4 * MS, NONE)).isTrue();
    }

    @Test
    void syncsComeAtAFixedRateUntilNobodyHasLookedForAWhile() {
        long now = 0;
        int syncs = 0;
        for (long wait = 0; wait != SyncClock.NEVER; wait = clock.nanosUntilQuickSync(now)) {
            now += wait;
            clock.send(false, now);
            clock.finish(SyncOutcome.QUIET, now);
            syncs++;
        }
        assertThat(syncs).isEqualTo(1 + 10_000 / 50);

        now += 1_000 * MS;
        assertThat(clock.covers(now, NONE)).isFalse();
        assertThat(clock.nanosUntilQuickSync(now)).isNotPositive();
    }
}
