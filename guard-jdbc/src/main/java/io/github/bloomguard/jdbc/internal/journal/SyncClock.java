package io.github.bloomguard.jdbc.internal.journal;

import io.github.bloomguard.Transaction;
import java.util.concurrent.TimeUnit;

/**
 * Tracks which lookups one journal's filter is known to be current for, and when the journal should next be read
 * (synced). Times are monotonic nanoseconds. {@link #covers} and {@link #isFailing} need no lock; all else runs under the
 * {@link JournalPoller}'s, or while the journal's sync is in flight.
 */
public abstract class SyncClock {
    static final long NEVER = Long.MAX_VALUE;

    /** Longer ago than any lease or pause, and far from overflowing. */
    static final long LONG_AGO = TimeUnit.DAYS.toNanos(365);

    /** A journal is synced this often even if nobody asks, to stay ahead of pruning and to notice a broken watch. */
    private static final long HEARTBEAT = TimeUnit.SECONDS.toNanos(5);

    private static final long MAX_HEARTBEAT = TimeUnit.MINUTES.toNanos(5);
    private static final long RETRY = TimeUnit.MILLISECONDS.toNanos(250);

    private volatile boolean failing;
    private SyncRequest request = SyncRequest.QUICK;
    private boolean inFlight;
    private boolean behind;
    private boolean written;
    private long sentAt;
    private long syncedAt;
    private long heartbeatAt;
    private long roundTrip;
    private boolean wanted;
    private int waiting;

    SyncClock(long now) {
        sentAt = now;
        heartbeatAt = now;
        syncedAt = now - LONG_AGO;
    }

    /** Tells whether a lookup that began at this time may answer "absent". */
    public abstract boolean covers(long began, Transaction transaction);

    /** Whether the sync in flight asks for a lease. */
    public boolean asksForLease() {
        return false;
    }

    /** What the sync in flight is. */
    public SyncRequest request() {
        return request;
    }

    public boolean isFailing() {
        return failing;
    }

    /** Records a lookup that was not covered, and returns whether it should wait for the next sync. */
    abstract boolean missed(long began, Transaction transaction);

    /** How long until a sync is due although no lookup has asked for one, or {@link #NEVER}. */
    abstract long nanosUntilRenewal(long now);

    /** How much earlier than that it may as well join another journal's sync. */
    abstract long slack();

    abstract void sending(long now);

    /** Publishes the new bound. The sync's keys are in the filter by now. */
    abstract void synced(SyncOutcome outcome, long now);

    /** Returns true once, when leases have stopped for long enough that the writers' flag should be cleared. */
    boolean takeRelease(long now) {
        return false;
    }

    /** When to look again, since lookups that are covered can make a sync due without telling anyone. */
    long nanosUntilReview(long now) {
        return NEVER;
    }

    final void want(boolean waits) {
        wanted = true;
        waiting += waits ? 1 : 0;
    }

    /** Notes that those who came while a sync was on its way need no other. */
    final void satisfied() {
        wanted = false;
        waiting = 0;
    }

    final int waiting() {
        return waiting;
    }

    final long sentAt() {
        return sentAt;
    }

    final long roundTrip() {
        return roundTrip;
    }

    /** Whether a sync sent at this time or later has been applied. */
    final boolean hasSyncedSince(long time) {
        return syncedAt - time >= 0;
    }

    /** Whether a sync is in flight, or has found a backlog that is yet to be read. */
    final boolean isPending() {
        return inFlight || behind;
    }

    final long nanosUntilQuickSync(long now) {
        if (isPending()) {
            return NEVER;
        }
        return failing ? sentAt + RETRY - now : wanted ? 0 : nanosUntilRenewal(now);
    }

    /** Quiet journals take turns, so that many of them cost no more than one. */
    final long nanosUntilBackgroundSync(long now, int journals) {
        if (inFlight || (failing && !behind)) {
            return NEVER;
        }
        if (behind) {
            return failing ? sentAt + RETRY - now : 0;
        }
        return heartbeatAt + (written ? HEARTBEAT : Math.min(MAX_HEARTBEAT, HEARTBEAT * journals)) - now;
    }

    /** Starts a sync, and returns the lookups that wait for it. */
    final int send(boolean background, long now) {
        request = !background ? SyncRequest.QUICK : behind ? SyncRequest.BACKLOG : SyncRequest.HEARTBEAT;
        if (request == SyncRequest.HEARTBEAT) {
            heartbeatAt = now;
            written = false;
        }
        sending(now);
        inFlight = true;
        sentAt = now;
        int served = waiting;
        satisfied();
        return served;
    }

    final void finish(SyncOutcome outcome, long now) {
        inFlight = false;
        failing = outcome == SyncOutcome.FAILED;
        if (failing) {
            sentAt = now;
        } else if (outcome == SyncOutcome.BEHIND) {
            behind = true;
        } else {
            behind = false;
            written |= outcome == SyncOutcome.WRITTEN;
            roundTrip = request == SyncRequest.QUICK ? now - sentAt : roundTrip;
            syncedAt = sentAt;
            synced(outcome, now);
        }
    }
}
