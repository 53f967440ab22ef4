package io.github.bloomguard.redis;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The generation that serves lookups and the one that is about to, during one unbroken reading of the journal. */
final class Followers {
    /** The most memory that keys may take while they wait to be proved in Redis. */
    private static final long MAX_BACKLOG = 32 << 20;

    private final Recent recent = new Recent();
    private volatile @Nullable Follower serving;
    private volatile @Nullable Follower pending;
    private volatile boolean dropped;
    private volatile boolean recording;

    Recent recent() {
        return recent;
    }

    @Nullable
    Follower serving() {
        return serving;
    }

    List<Follower> all() {
        return Stream.of(pending, serving).filter(Objects::nonNull).distinct().toList();
    }

    boolean isDropped() {
        return dropped;
    }

    /** Returns the segment from which keys are kept for a follower that is about to begin. */
    Recent.Segment record() {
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

    private boolean isWithinBounds(@Nullable Follower follower) {
        return follower == null || recent.bytesFrom(follower.split().head()) < MAX_BACKLOG;
    }

    synchronized void begin(Follower next) {
        pending = dropped ? null : next;
    }

    boolean isPending(Follower follower) {
        return pending == follower;
    }

    synchronized boolean promote(Follower next) {
        if (pending != next) {
            return false;
        }
        serving = next;
        pending = null;
        return true;
    }

    /** Only for the thread that builds, since a follower that begins after this would miss keys. */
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
