package io.github.bloomguard.redis.internal;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the generation that serves lookups and the one that is about to. Both are dropped if the journal may have
 * missed a write.
 */
final class TrackedGenerations {
    /** The most memory that keys may take while they wait to be proved in Redis. */
    private static final long MAX_BACKLOG = 32 << 20;

    private final RecentKeys recent = new RecentKeys();
    private volatile @Nullable TrackedGeneration serving;
    private volatile @Nullable TrackedGeneration pending;
    private volatile boolean dropped;
    private volatile boolean recording;

    RecentKeys recent() {
        return recent;
    }

    @Nullable
    TrackedGeneration serving() {
        return serving;
    }

    List<TrackedGeneration> all() {
        return Stream.of(pending, serving).filter(Objects::nonNull).distinct().toList();
    }

    boolean isDropped() {
        return dropped;
    }

    /** Returns the segment from which keys are kept for a generation that is about to begin. */
    RecentKeys.Segment record() {
        recording = true;
        return recent.cut();
    }

    /** Keeps a key, and returns false if too many are waiting. */
    boolean add(Object key) {
        if (!recording) {
            return true;
        }
        recent.add(key);
        return isWithinBounds(serving) && isWithinBounds(pending);
    }

    private boolean isWithinBounds(@Nullable TrackedGeneration generation) {
        return generation == null || recent.bytesFrom(generation.split().head()) < MAX_BACKLOG;
    }

    synchronized void begin(TrackedGeneration next) {
        pending = dropped ? null : next;
    }

    boolean isPending(TrackedGeneration generation) {
        return pending == generation;
    }

    synchronized boolean promote(TrackedGeneration next) {
        if (pending != next) {
            return false;
        }
        serving = next;
        pending = null;
        return true;
    }

    /** Only for the thread that builds, since a generation that begins after this would miss keys. */
    synchronized void abandon() {
        pending = null;
        recording = serving != null;
    }

    /** Ends the reading for good, and returns whether a generation was serving. */
    synchronized boolean drop() {
        boolean served = serving != null;
        dropped = true;
        serving = null;
        abandon();
        return served;
    }
}
