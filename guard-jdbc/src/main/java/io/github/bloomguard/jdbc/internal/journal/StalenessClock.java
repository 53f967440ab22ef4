package io.github.bloomguard.jdbc.internal.journal;

import io.github.bloomguard.Transaction;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The clock of a guard whose user accepts that a write from elsewhere goes unseen for a while. The journal is synced at a
 * fixed rate, no lookup waits, and no lease is asked for.
 */
public final class StalenessClock extends SyncClock {
    /** The syncs stop when no absent key has been looked up for this long. */
    private static final long IDLE = TimeUnit.SECONDS.toNanos(10);

    /** What the latest applied sync vouches for. */
    private record Bound(long until, long ownCommits) {}

    private final long staleness;
    private final LongSupplier ownCommits;
    private volatile Bound bound;
    private volatile boolean used;
    private long usedAt;
    private long commitsWhenSent;

    /** Takes the count of this instance's commits that may have written, each of which is counted before it returns. */
    public StalenessClock(Duration staleness, LongSupplier ownCommits, long now) {
        super(now);
        this.staleness = staleness.toNanos();
        this.ownCommits = ownCommits;
        this.bound = new Bound(now - LONG_AGO, 0);
        this.usedAt = now;
    }

    /** Nothing here shows that an open transaction has written no key. */
    @Override
    public boolean covers(long began, Transaction transaction) {
        if (transaction == Transaction.OPEN) {
            return false;
        }
        if (!used) {
            used = true;
        }
        Bound current = bound;
        return began - current.until <= 0 && current.ownCommits == ownCommits.getAsLong();
    }

    @Override
    boolean missed(long began, Transaction transaction) {
        boolean onItsWay = isPending() && commitsWhenSent == ownCommits.getAsLong();
        boolean sendsAnyway = bound.ownCommits == ownCommits.getAsLong() && began - usedAt < IDLE;
        if (transaction != Transaction.OPEN && !onItsWay && !sendsAnyway) {
            want(false);
        }
        return false;
    }

    @Override
    long nanosUntilRenewal(long now) {
        return used || now - usedAt < IDLE ? sentAt() + staleness / 2 - now : NEVER;
    }

    @Override
    long slack() {
        return staleness / 4;
    }

    @Override
    void sending(long now) {
        commitsWhenSent = ownCommits.getAsLong();
        if (used) {
            used = false;
            usedAt = now;
        }
    }

    @Override
    void synced(SyncOutcome outcome, long now) {
        bound = new Bound(sentAt() + staleness, commitsWhenSent);
    }
}
