package io.github.bloomguard.redis;

import io.github.bloomguard.Position;
import io.github.bloomguard.redis.Recent.Segment;
import io.github.bloomguard.redis.Shards.Advance;

/** This instance's part in one generation: the recent keys that its shards may lack, and the stamp that proves the rest. */
final class Follower {

    /**
     * Every key is either in a shard that is whole and stamped {@code required} or higher, or reachable from {@code head}.
     *
     * @param floor the keys that are not reachable are all of transactions below this
     */
    record Split(Segment head, long required, long floor) {}

    private final Shards shards;
    private volatile Split split;

    Follower(Shards shards, Split split) {
        this.shards = shards;
        this.split = split;
    }

    Shards shards() {
        return shards;
    }

    String id() {
        return shards.manifest().id();
    }

    Split split() {
        return split;
    }

    /**
     * Writes the recent keys to the shards, and lets go of those that the new stamps speak for. All are sent each time,
     * since a shard may have lost the earlier ones without falling below the required stamp.
     *
     * @param end a segment cut before a sync that the position includes
     */
    Advance flush(Segment end, Position position) {
        Split now = split;
        now.head.bound(end, position.high());
        Advance outcome = shards.advance(now.head.keysOnward(), now.required, position.low());
        while (outcome == Advance.DONE && now.head.high() <= position.low()) {
            long proved = Math.max(now.required, now.head.high());
            now = new Split(now.head.next(), proved, Math.max(now.floor, proved));
        }
        split = now;
        return outcome;
    }
}
