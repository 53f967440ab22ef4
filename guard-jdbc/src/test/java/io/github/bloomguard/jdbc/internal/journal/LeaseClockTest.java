package io.github.bloomguard.jdbc.internal.journal;

import static io.github.bloomguard.Transaction.NONE;
import static io.github.bloomguard.Transaction.OPEN;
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
        long sent = sync(NONE, false);
        assertThat(leases.covers(sent, NONE)).isTrue();
        assertThat(leases.covers(sent + 1, NONE)).isFalse();
        assertThat(leases.covers(sent, OPEN)).isFalse();
    }

    @Test
    void aLeaseCountsFromWhenItWasAskedForHoweverLateTheAnswerComes() {
        leases.want(now, OPEN);
        long sent = now;
        leases.send(sent);
        assertThat(leases.covers(sent, NONE)).isFalse();
        leases.applied(true, false, sent + 50 * MS);
        for (Transaction transaction : new Transaction[] {NONE, OPEN}) {
            assertThat(leases.covers(sent + LEASE, transaction)).isTrue();
            assertThat(leases.covers(sent + LEASE + 1, transaction)).isFalse();
        }
    }

    @Test
    void aFailedSyncCoversNothingAndIsTriedAgainAfterAPause() {
        leases.want(now, NONE);
        leases.send(now);
        leases.failed(now);
        assertThat(leases.covers(now, NONE)).isFalse();
        assertThat(leases.isFailing()).isTrue();
        assertThat(leases.nanosUntilDue(now)).isEqualTo(250 * MS);
        sync(NONE, false);
        assertThat(leases.isFailing()).isFalse();
    }

    @Test
    void aLeaseDoesNotStandForALaterSync() {
        long sent = sync(OPEN, true);
        assertThat(leases.hasSyncedSince(sent)).isTrue();
        assertThat(leases.hasSyncedSince(sent + 1)).isFalse();
    }

    @Test
    void aLoneLookupCostsWritersNoLeaseButAStreamOfThemAsksForOne() {
        sync(NONE, false);
        assertThat(leases.asksForLease()).isFalse();
        sync(NONE, true);
        assertThat(leases.asksForLease()).isTrue();
    }

    @Test
    void aTableThatWasJustWrittenGetsNoLeaseUntilItIsQuiet() {
        leases.send(now);
        leases.applied(false, true, now);
        assertThat(leases.mayLease(now + 100 * MS - 1)).isFalse();
        assertThat(leases.mayLease(now + 100 * MS)).isTrue();
    }

    @Test
    void aRefusedLeaseIsNotAskedForAgainAtOnce() {
        sync(OPEN, false);
        assertThat(leases.asksForLease()).isTrue();
        sync(OPEN, false);
        assertThat(leases.asksForLease()).isFalse();
    }

    @Test
    void aWatchWithoutLeasesIsNeverAskedForOne() {
        leases = new LeaseClock(0, now);
        sync(OPEN, false);
        assertThat(leases.asksForLease()).isFalse();
    }

    @Test
    void onlyALeaseInUseIsRenewedBeforeItEnds() {
        long sent = sync(OPEN, true);
        leases.covers(now, NONE);
        assertThat(leases.nanosUntilDue(sent)).isEqualTo(3_000 * MS);
        leases.covers(now, NONE);
        assertThat(leases.nanosUntilDue(sent)).isBetween(LEASE * 3 / 4, LEASE * 9 / 10);
    }

    @Test
    void aLookupThatCameWhileALeaseWasOnItsWayNeedsNoSyncOfItsOwn() {
        leases.want(now, OPEN);
        leases.send(now);
        leases.want(now + MS, NONE);
        leases.applied(true, false, now + 2 * MS);
        assertThat(leases.nanosUntilDue(now + 2 * MS)).isPositive();
    }

    @Test
    void writersAreReleasedOnceAndOnlyWellAfterTheLastLease() {
        long end = sync(OPEN, true) + LEASE;
        assertThat(leases.takeRelease(end + 100 * MS - 1)).isFalse();
        assertThat(leases.takeRelease(end + 100 * MS)).isTrue();
        assertThat(leases.takeRelease(end + 200 * MS)).isFalse();
    }

    /** Serves one lookup by a sync that takes 1 ms, and returns when it was sent. */
    private long sync(Transaction wanting, boolean granted) {
        long sent = now;
        leases.want(sent, wanting);
        leases.send(sent);
        now += MS;
        leases.applied(granted, false, now);
        return sent;
    }
}
