package io.github.bloomguard.jdbc.internal.journal;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/** The pause after a sync that a crowd waited for, so that the crowd shares the next one too. One caller never waits. */
final class Pacing {
    /** Holds a flood to about a thousand syncs a second. A lookup among as many would take longer at the server. */
    private static final long PAUSE_PER_LOOKUP = MICROSECONDS.toNanos(30);

    private static final int SMALL_CROWD = 8;

    private static final long MAX_PAUSE = MICROSECONDS.toNanos(1_000);

    /** Whoever just misses a sync waits two round trips, so stragglers are given a small share of one. */
    private static final int SHARE_OF_ROUND_TRIP = 8;

    private static final long MAX_GATHERING = MICROSECONDS.toNanos(2_000);

    private static final long SHORT_ROUND_TRIP = MICROSECONDS.toNanos(2_000);

    /** HikariCP tests a connection that has lain idle for half a second, which can take long. */
    private static final long RECENT = MICROSECONDS.toNanos(400_000);

    private int crowd;
    private long steadyUntil;
    private long pausedUntil;
    private long gatheringUntil;

    Pacing(long now) {
        steadyUntil = now;
        pausedUntil = now;
        gatheringUntil = now;
    }

    /** Notes the end of a sync, with the lookups that it has served or that came while it was on its way. */
    void synced(int lookups, long roundTrip, long now) {
        crowd = lookups;
        steadyUntil = roundTrip < SHORT_ROUND_TRIP ? now + RECENT : now;
        pausedUntil = now + Math.min(MAX_PAUSE, Math.max(0, lookups - SMALL_CROWD) * PAUSE_PER_LOOKUP);
        gatheringUntil = now + Math.min(MAX_GATHERING, roundTrip / SHARE_OF_ROUND_TRIP);
    }

    /** Whether the last sync was recent and took little time, so that the next is likely to. */
    boolean isSteady(long now) {
        return steadyUntil - now > 0;
    }

    /** How long the next sync must wait, which is 0 or less if it need not. */
    long nanosLeft(int waiting, long now) {
        return Math.max(pausedUntil - now, crowd > 1 && waiting < crowd ? gatheringUntil - now : 0);
    }
}
