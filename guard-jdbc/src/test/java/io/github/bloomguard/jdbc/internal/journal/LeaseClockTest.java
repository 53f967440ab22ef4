package io.github.bloomguard.jdbc.internal.journal;

import static io.github.bloomguard.Transaction.NONE;
import static io.github.bloomguard.Transaction.OPEN;
import static io.github.bloomguard.jdbc.internal.journal.SyncOutcome.FAILED;
import static io.github.bloomguard.jdbc.internal.journal.SyncOutcome.LEASED;
import static io.github.bloomguard.jdbc.internal.journal.SyncOutcome.NO_LEASES;
import static io.github.bloomguard.jdbc.internal.journal.SyncOutcome.QUIET;
import static io.github.bloomguard.jdbc.internal.journal.SyncOutcome.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Transaction;
import org.junit.jupiter.api.Test;

class LeaseClockTest {
    private static final long MS = 1_000_000;
    private static final long LEASE = 10 * MS;

    /** Monotonic time has no fixed origin, so it wraps around during these tests. */
    private long now = Long.MAX_VALUE - 5 * MS;

    private LeaseClock leases = new LeaseClock(10, now);

    @Test
    void nothingIsCoveredBeforeTheFirstSync() {
        assertThat(leases.covers(now, NONE)).isFalse();
        assertThat(leases.covers(now, OPEN)).isFalse();
    }

    @Test
    void aSyncWithoutALeaseCoversLookupsThatBeganBeforeItWasSentAndNoTransaction() {
        long sent = sync(QUIET);

        assertThat(leases.covers(sent, NONE)).isTrue();
        assertThat(leases.covers(sent + 1, NONE)).isFalse();
        assertThat(leases.covers(sent, OPEN)).isFalse();
    }

    @Test
    void aLeaseCountsFromWhenItWasAskedForHoweverLateTheAnswerComes() {
        long sent = now;
        leases.send(false, sent);
        assertThat(leases.covers(sent, NONE)).isFalse();
        leases.finish(LEASED, sent + 50 * MS);

        for (Transaction transaction : new Transaction[] {NONE, OPEN}) {
            assertThat(leases.covers(sent + LEASE, transaction)).isTrue();
            assertThat(leases.covers(sent + LEASE + 1, transaction)).isFalse();
        }
    }

    @Test
    void aSyncThatFailsOrFindsABacklogCoversNothing() {
        long sent = sync(FAILED);
        assertThat(leases.covers(sent, NONE)).isFalse();
        assertThat(leases.isFailing()).isTrue();
        assertThat(leases.nanosUntilQuickSync(now)).isEqualTo(250 * MS);

        sent = sync(SyncOutcome.BEHIND);
        assertThat(leases.covers(sent, NONE)).isFalse();
        assertThat(leases.isFailing()).isFalse();
    }

    @Test
    void aLeaseDoesNotStandForALaterSync() {
        long sent = sync(LEASED);

        assertThat(leases.hasSyncedSince(sent)).isTrue();
        assertThat(leases.hasSyncedSince(sent + 1)).isFalse();
    }

    @Test
    void lookupsThatAreFurtherApartThanALeaseCostWritersNoneAndOpenTransactionsNoSync() {
        for (int lookup = 0; lookup < 20; lookup++) {
            now += 2 * LEASE;
            leases.missed(now, OPEN);
            assertThat(leases.nanosUntilQuickSync(now)).isPositive();
            now += 2 * LEASE;
            sync(QUIET);
            assertThat(leases.asksForLease()).isFalse();
        }
    }

    @Test
    void aStreamOfLookupsAsksForALease() {
        assertThat(millisUntilAsked()).isLessThan(10);
    }

    @Test
    void aTableThatWasJustWrittenGetsNoLeaseUntilItIsQuiet() {
        sync(WRITTEN);

        assertThat(millisUntilAsked()).isEqualTo(100);
    }

    @Test
    void aLeaseThatIsRefusedIsAskedForEverLessOften() {
        millisUntilAsked();

        for (long pause : new long[] {10, 20, 40, 80, 100, 100}) {
            assertThat(millisUntilAsked()).isEqualTo(pause);
        }
    }

    @Test
    void aDatabaseThatGrantsNoLeasesIsSeldomAsked() {
        sync(NO_LEASES);
        sync(WRITTEN);

        assertThat(millisUntilAsked()).isEqualTo(2_999);
    }

    @Test
    void aWatchWithoutLeasesIsNeverAskedForOne() {
        leases = new LeaseClock(0, now);

        assertThat(millisUntilAsked()).isNegative();
    }

    @Test
    void onlyALeaseThatSavesMoreThanItCostsIsRenewedBeforeItEnds() {
        long sent = sync(LEASED);
        for (int hit = 0; hit < 3; hit++) {
            leases.covers(now, NONE);
        }
        assertThat(leases.nanosUntilQuickSync(sent)).isEqualTo(SyncClock.NEVER);

        leases.covers(now, NONE);
        assertThat(leases.nanosUntilQuickSync(sent)).isBetween(LEASE * 3 / 4, LEASE * 9 / 10);
        leases.send(false, sent + LEASE * 9 / 10);
        assertThat(leases.asksForLease()).isTrue();
    }

    @Test
    void aLookupThatCameWhileALeaseWasOnItsWayNeedsNoSyncOfItsOwn() {
        leases.send(false, now);
        leases.missed(now + MS, NONE);
        leases.finish(LEASED, now + 2 * MS);

        assertThat(leases.nanosUntilQuickSync(now + 2 * MS)).isPositive();
    }

    @Test
    void writersAreReleasedOnceAndOnlyWellAfterTheLastLease() {
        long end = sync(LEASED) + LEASE;

        assertThat(leases.takeRelease(end + 1_000 * MS - 1)).isFalse();
        assertThat(leases.takeRelease(end + 1_000 * MS)).isTrue();
        assertThat(leases.takeRelease(end + 2_000 * MS)).isFalse();
    }

    /** Looks a key up each millisecond until a sync asks for a lease, which is refused. Gives -1 if none does. */
    private long millisUntilAsked() {
        for (int millis = 0; millis < 10_000; millis++) {
            sync(QUIET);
            if (leases.asksForLease()) {
                return millis;
            }
        }
        return -1;
    }

    /** Serves one lookup by a sync that takes 1 ms, and returns when it was sent. */
    private long sync(SyncOutcome outcome) {
        long sent = now;
        leases.missed(sent, NONE);
        leases.send(false, sent);
        now += MS;
        leases.finish(outcome, now);
        return sent;
    }
}
