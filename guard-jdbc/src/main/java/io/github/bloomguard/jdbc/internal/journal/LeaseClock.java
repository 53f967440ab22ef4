package io.github.bloomguard.jdbc.internal.journal;

import io.github.bloomguard.Transaction;
import java.util.concurrent.TimeUnit;

/**
 * Tracks until when one journal's filter is known to be current, and when the journal should next be read (synced).
 * Times are monotonic nanoseconds.
 */
public final class LeaseClock {

    /*
     * A lookup may answer "absent" only if it began no later than sent + lease, where sent is when the latest applied
     * sync was sent and lease is what it was granted, often 0. A granted lease also proves that the caller's own
     * transaction has written no key: it would have held the journal's lock, or slept until the lease was over. So an
     * open transaction is covered by granted leases alone.
     *
     * Everything else here only decides what is worth asking for, and cannot make an answer wrong. covers and isFailing
     * need no lock; all other methods run under the JournalPoller's lock.
     */

    /** A table is quiet, and worth a lease, once it has gone this long without a write. */
    private static final long QUIET = TimeUnit.MILLISECONDS.toNanos(100);

    /** An idle guard still syncs, to stay ahead of pruning and to notice a broken watch. */
    private static final long HEARTBEAT = TimeUnit.MILLISECONDS.toNanos(3_000);

    private static final long RETRY = TimeUnit.MILLISECONDS.toNanos(250);

    /** A lease is renewed ahead of time if it has answered this many lookups. */
    private static final int WORTH_RENEWING = 2;

    private final long lease;
    private volatile long currentUntil;
    private volatile long leasedUntil;
    private volatile int hits;
    private volatile boolean failing;

    private long sentAt;
    private long roundTrip;
    private long demandSentAt;
    private long busyUntil;
    private boolean asked;
    private boolean leased;
    private boolean unreleased;

    private int waiting;
    private boolean wanted;
    private long wantedAt;
    private boolean leaseWanted;

    public LeaseClock(int leaseMs, long now) {
        this.lease = TimeUnit.MILLISECONDS.toNanos(leaseMs);
        this.sentAt = now;
        long longAgo = now - HEARTBEAT;
        this.currentUntil = longAgo;
        this.leasedUntil = longAgo;
        this.demandSentAt = longAgo;
        this.busyUntil = longAgo;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // A lost hit costs a renewal at most.
    public boolean covers(long began, Transaction transaction) {
        if (began - (transaction == Transaction.OPEN ? leasedUntil : currentUntil) > 0) {
            return false;
        }
        if (hits < WORTH_RENEWING) {
            hits++;
        }
        return true;
    }

    /** Whether a sync sent at this time or later has been applied. */
    boolean hasSyncedSince(long time) {
        return currentUntil - (leased ? lease : 0) - time >= 0;
    }

    public boolean isFailing() {
        return failing;
    }

    boolean mayLease(long now) {
        return lease > 0 && now - busyUntil >= 0;
    }

    /** Records a lookup that will wait for a sync, or one in an open transaction that had no lease. */
    void want(long began, Transaction transaction) {
        wantedAt = wanted && wantedAt - began > 0 ? wantedAt : began;
        wanted = true;
        waiting += transaction == Transaction.OPEN ? 0 : 1;
        leaseWanted |= transaction == Transaction.OPEN;
    }

    long nanosUntilDue(long now) {
        long delay =
                failing ? RETRY : wanted ? 0 : leased && hits >= WORTH_RENEWING ? lease - renewalLead() : HEARTBEAT;
        return sentAt + delay - now;
    }

    /** A lapse only makes lookups wait for the sync, so a lease is renewed as late as a few round trips allow. */
    private long renewalLead() {
        return Math.min(lease / 4, Math.max(lease / 10, 3 * roundTrip));
    }

    /** When to look again, since lookups under a lease make a renewal due without telling anyone. */
    long nanosUntilReview(long now) {
        long leaseLeft = leasedUntil - now;
        long due = nanosUntilDue(now);
        if (leaseLeft > 0) {
            return Math.min(due, Math.max(leaseLeft - renewalLead(), lease / 10));
        }
        return unreleased ? Math.min(due, leaseLeft + QUIET) : due;
    }

    /** Whether this would soon need a sync of its own, and so should join one that is being sent. */
    boolean isNearlyDue(long now) {
        return nanosUntilDue(now) < HEARTBEAT / 2;
    }

    /** Starts a sync, and returns the lookups that wait for it. */
    int send(long now) {
        boolean arriving = (leased && hits >= WORTH_RENEWING) || waiting > 1 || (wanted && now - demandSentAt < lease);
        asked = mayLease(now) && (leaseWanted || (arriving && roundTrip < lease));
        demandSentAt = wanted ? now : demandSentAt;
        sentAt = now;
        int served = waiting;
        waiting = 0;
        hits = 0;
        wanted = false;
        leaseWanted = false;
        return served;
    }

    public boolean asksForLease() {
        return asked;
    }

    /** Publishes the new bound. The sync's keys must be in the filter by now. */
    public void applied(boolean granted, boolean sawKeys, long now) {
        roundTrip = now - sentAt;
        failing = false;
        leased = granted;
        currentUntil = granted ? sentAt + lease : sentAt;
        if (granted) {
            leasedUntil = currentUntil;
            unreleased = true;
        }
        if (sawKeys || (asked && !granted)) {
            busyUntil = now + QUIET;
        }
        if (wanted && wantedAt - currentUntil <= 0) {
            // The lease covers those who came while it was on its way.
            wanted = false;
            leaseWanted = false;
            waiting = 0;
        }
    }

    public void failed(long now) {
        failing = true;
        sentAt = now;
    }

    /** Returns true once, when leases have stopped for long enough that the writers' flag should be cleared. */
    boolean takeRelease(long now) {
        boolean due = unreleased && now - leasedUntil >= QUIET;
        unreleased &= !due;
        return due;
    }
}
