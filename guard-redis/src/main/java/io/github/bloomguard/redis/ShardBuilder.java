package io.github.bloomguard.redis;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.MemoryBudget;
import io.github.bloomguard.Position;
import io.github.bloomguard.Scan;
import io.github.bloomguard.Store;
import io.github.bloomguard.StoredFilter;
import io.github.bloomguard.filter.ShardedLayout;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Builds a generation from the table and publishes it. It scans once for as many shards as fit in the heap. */
final class ShardBuilder {
    private final Store.Owner guard;
    private final Directory directory;
    private final Followers followers;
    private final String id;
    private volatile @Nullable Scan scan;
    private volatile boolean ousted;

    /** The caller holds the directory's lock under this id. */
    ShardBuilder(Store.Owner guard, Directory directory, Followers followers, String id) {
        this.guard = guard;
        this.directory = directory;
        this.followers = followers;
        this.id = id;
    }

    /** It may run late, when the followers already record keys for another build, and so must leave them alone. */
    void renewLock() {
        if (!directory.renewLock(id)) {
            ousted = true;
        }
    }

    boolean hasScanned() {
        return scan != null;
    }

    GuardStatus.@Nullable Progress progress() {
        Scan running = scan;
        return running == null ? null : running.progress();
    }

    /** Returns the published generation, which is still pending. */
    Follower build() throws Exception {
        Manifest current = directory.current();
        List<Manifest> earlier = directory.registered();
        for (Manifest unfinished : earlier) {
            if (current == null || !unfinished.id().equals(current.id())) {
                directory.remove(unfinished, Duration.ZERO);
            }
        }
        long estimate = guard.source().estimateKeys();
        long expected = estimate;
        for (int attempt = 0; ; attempt++) {
            Follower next = begin(expected);
            Manifest manifest = next.shards().manifest();
            long scanned;
            try {
                scanned = fill(next, expected, attempt == 0);
            } catch (Exception e) {
                removeQuietly(manifest);
                throw e;
            }
            if (attempt > 0 || !StoredFilter.isCrowded(scanned, manifest.capacity())) {
                publish(next, manifest.withBias(Math.min(0, estimate - scanned)), current);
                return next;
            }
            // The estimate was too low, and the scan has counted.
            directory.remove(manifest, Duration.ZERO);
            expected = scanned;
        }
    }

    /** Keys reported before the cut were committed before it, and so before every scan. */
    private Follower begin(long expectedKeys) throws Exception {
        Recent.Segment head = followers.record();
        Position position = directory.sync(guard.feed());
        long capacity = StoredFilter.capacityFor(expectedKeys);
        ShardedLayout layout = ShardedLayout.of(capacity, guard.settings().falsePositiveRate(), Shards.MAX_BYTES);
        Manifest manifest = new Manifest(UUID.randomUUID().toString(), layout, capacity, 0, position);
        directory.register(manifest);
        Shards shards = directory.shardsOf(manifest);
        shards.create();
        Follower next = new Follower(shards, new Follower.Split(head, 0, position.high()));
        followers.begin(next);
        return next;
    }

    /** Returns the keys in the table. With {@code mayResize}, it stops after one scan if they are too many. */
    private long fill(Follower next, long expectedKeys, boolean mayResize) throws Exception {
        Shards shards = next.shards();
        ShardedLayout layout = shards.manifest().layout();
        MemoryBudget memory = guard.settings().memory();
        long granted = memory.take((long) layout.shards() * shards.bytesEach(), 0);
        try {
            int perPass = (int) Math.max(1, granted / shards.bytesEach());
            int passes = (layout.shards() + perPass - 1) / perPass;
            Scan running = new Scan(guard.name(), expectedKeys * passes, () -> !ousted && followers.isPending(next));
            scan = running;
            long scanned = 0;
            for (int first = 0; first < layout.shards(); first += perPass) {
                long[][] words = new long[Math.min(perPass, layout.shards() - first)][layout.words()];
                int offset = first;
                scanned = running.run(guard.source(), keys -> set(keys, layout, words, offset));
                if (first == 0
                        && mayResize
                        && StoredFilter.isCrowded(scanned, shards.manifest().capacity())) {
                    return scanned;
                }
                for (int shard = 0; shard < words.length; shard++) {
                    if (!shards.merge(first + shard, words[shard])) {
                        throw new GuardException(
                                "Redis lost a shard during the build. Give it memory for two filters.");
                    }
                }
                mayResize = false;
            }
            return scanned;
        } finally {
            memory.giveBack(granted);
        }
    }

    private static void set(List<Object> keys, ShardedLayout layout, long[][] words, int firstShard) {
        for (Object key : keys) {
            long hash = layout.hash(key);
            int shard = layout.shardOf(hash) - firstShard;
            if (shard >= 0 && shard < words.length) {
                long[] own = words[shard];
                layout.forEachProbe(hash, (word, mask) -> own[word] |= mask);
            }
        }
    }

    private void publish(Follower next, Manifest manifest, @Nullable Manifest replaced) throws Exception {
        guard.feed().verify();
        if (!followers.isPending(next) || !directory.publish(id, manifest)) {
            removeQuietly(manifest);
            throw new Scan.Overtaken();
        }
        if (replaced != null) {
            directory.remove(replaced, Directory.GRACE);
        }
    }

    private void removeQuietly(Manifest manifest) {
        try {
            directory.remove(manifest, Duration.ZERO);
        } catch (RuntimeException unreachable) {
            // It is registered, so the next builder removes it.
        }
    }
}
