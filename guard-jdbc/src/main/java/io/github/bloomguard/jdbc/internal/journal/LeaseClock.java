package io.github.bloomguard.jdbc.internal.journal;

import io.github.bloomguard.Transaction;
import java.util.concurrent.TimeUnit;

/** The clock of a guard that is never wrong: a lookup is covered by a sync that was sent after it began, or by a lease. */
public final class LeaseClock extends SyncClock {
    /*
     * A lookup may answer "absent" only if it began no later than sent + lease, where sent is when the latest applied
     * sync was sent and lease is what it was granted, often 0. A granted lease also proves that the caller's own
     * transaction has written no key: it would have held the journal's lock, or slept until the lease was over. So an
     * open transaction is covered by granted leases alone.
     *
     * Everything else here only decides what is worth asking for, and cannot make an answer wrong.
     */

    /** A table is quiet, and worth a lease, once it has gone this long without a write. */
    private static final long QUIET = TimeUnit.MILLISECONDS.toNanos(100);

    /** Clearing the writers' flag costs several syncs, so it waits until leases have surely stopped. */
    private static final long RELEASE = TimeUnit.SECONDS.toNanos(1);

    /** How often to find out whether a database that grants no leases has begun to. */
    private static final long NO_LEASES = TimeUnit.SECONDS.toNanos(3);

    /** How often to measure a round trip again that took longer than a lease, if nothing else sends a sync. */
    private static final long SLOW_ROUND_TRIP = TimeUnit.SECONDS.toNanos(1);

    /** A lease is renewed ahead of time if it has answered this many lookups. */
    private static final int WORTH_RENEWING = 4;

    private final long lease;
    private volatile long currentUntil;
    private volatile long leasedUntil;
    private volatile int hits;

    private long askAgainAt;
    private long refusalPause;
    private boolean asked;
    private boolean leased;
    private boolean unreleased;
    private long missedAt;

    /** A moving average of the time between lookups. */
    private long gap;

    public LeaseClock(int leaseMs, long now) {
        super(now);
        lease = TimeUnit.MILLISECONDS.toNanos(leaseMs);
        currentUntil = now - LONG_AGO;
        leasedUntil = currentUntil;
        askAgainAt = currentUntil;
        missedAt = currentUntil;
        gap = 2 * lease;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // A lost hit costs a renewal at most.
    public boolean covers(long began, Transaction transaction) {
        if (began - (transaction == Transaction.OPEN ? leasedUntil : currentUntil) > 0) {
            return false;
        }
        if (hits < WORTH_RENEWING && began - missedAt > 0) {
            hits++;
        }
        return true;
    }

    @Override
    public boolean asksForLease() {
        return asked;
    }

    /** An open transaction may hold locks, so it does not wait. The lease that it asks for is for the lookups that follow. */
    @Override
    boolean missed(long began, Transaction transaction) {
        if (began - missedAt > 0) {
            long sinceKnown = began - (leasedUntil - missedAt > 0 && hits > 0 ? leasedUntil : missedAt);
            gap += (Math.max(0, Math.min(sinceKnown, 3 * lease)) - gap) / 4;
            missedAt = began;
        }
        boolean waits = transaction != Transaction.OPEN;
        if (waits || (isInDemand(began) && (roundTrip() < lease || began - sentAt() > SLOW_ROUND_TRIP))) {
            want(waits);
        }
        return waits;
    }

    /** A lease costs less than a second sync, so it pays if one more lookup is likely while it lasts. */
    private boolean isInDemand(long now) {
        return now - askAgainAt >= 0 && (gap < lease || isInUse());
    }

    private boolean isInUse() {
        return leased && hits >= WORTH_RENEWING;
    }

    @Override
    long nanosUntilRenewal(long now) {
        return isInUse() && now - askAgainAt >= 0 ? leasedUntil - renewalLead() - now : NEVER;
    }

    /** A lapse only makes lookups wait for the sync, so a lease is renewed as late as a few round trips allow. */
    private long renewalLead() {
        return Math.min(lease / 4, Math.max(lease / 10, 3 * roundTrip()));
    }

    @Override
    long slack() {
        return lease / 4;
    }

    @Override
    long nanosUntilReview(long now) {
        long leaseLeft = leasedUntil - now;
        if (leaseLeft > 0) {
            return Math.max(leaseLeft - renewalLead(), lease / 10);
        }
        return unreleased ? leaseLeft + RELEASE : NEVER;
    }

    @Override
    void sending(long now) {
        boolean forLookups = isInUse() || (request() == SyncRequest.QUICK && now - missedAt < QUIET + lease);
        asked = forLookups && request() != SyncRequest.BACKLOG && isInDemand(now) && roundTrip() < lease;
        leased = false;
        hits = 0;
    }

    @Override
    void synced(SyncOutcome outcome, long now) {
        leased = outcome == SyncOutcome.LEASED;
        if (leased) {
            leasedUntil = sentAt() + lease;
            unreleased = true;
            refusalPause = 0;
        } else if (outcome == SyncOutcome.NO_LEASES) {
            askAgainAt = now + NO_LEASES;
        } else if (outcome == SyncOutcome.WRITTEN) {
            askAgainAt = askAgainAt - now > QUIET ? askAgainAt : now + QUIET;
        } else if (asked) {
            // It may only be a writer of another table that waits for a lease of its own.
            refusalPause = Math.min(QUIET, Math.max(lease, 2 * refusalPause));
            askAgainAt = now + refusalPause;
        }
        currentUntil = leased ? leasedUntil : sentAt();
        if (leased && missedAt - leasedUntil <= 0) {
            satisfied();
        }
    }

    @Override
    boolean takeRelease(long now) {
        boolean due = unreleased && now - leasedUntil >= RELEASE;
        unreleased &= !due;
        return due;
    }
}
