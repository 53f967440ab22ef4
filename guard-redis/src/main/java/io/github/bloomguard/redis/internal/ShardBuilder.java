package io.github.bloomguard.redis.internal;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spi.GuardContext;
import io.github.bloomguard.spi.NewFilter;
import io.github.bloomguard.spi.Position;
import io.github.bloomguard.spi.ScanOvertakenException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the shards of a new generation for a scan to fill, as many at a time as fit in the heap, and publishes them. */
final class ShardBuilder {
    private final GuardContext guard;
    private final GenerationRegistry registry;
    private final TrackedGenerations tracked;
    private final String lockId;
    private final Consumer<TrackedGeneration> serve;
    private volatile boolean lostLock;

    /** The caller holds the registry's lock under this id. {@code serve} is given the generation once it is published. */
    ShardBuilder(
            GuardContext guard,
            GenerationRegistry registry,
            TrackedGenerations tracked,
            String lockId,
            Consumer<TrackedGeneration> serve) {
        this.guard = guard;
        this.registry = registry;
        this.tracked = tracked;
        this.lockId = lockId;
        this.serve = serve;
    }

    /** Renews the build lock. It can run after this build has ended, so on failure it only sets a flag. */
    void renewLock() {
        if (!registry.renewLock(lockId)) {
            lostLock = true;
        }
    }

    /** Removes the shards of builders that have died. */
    void removeUnfinished(@Nullable Manifest current) {
        for (Manifest unfinished : registry.registered()) {
            if (current == null || !unfinished.id().equals(current.id())) {
                registry.remove(unfinished, Duration.ZERO);
            }
        }
    }

    /** Creates empty shards and starts recording keys for them. A key reported earlier has committed, so the scan sees it. */
    NewFilter begin(long capacity) throws Exception {
        Manifest replaced = registry.current();
        RecentKeys.Segment head = tracked.record();
        Position position = registry.sync(guard.feed());
        ShardedLayout layout = ShardedLayout.of(capacity, guard.settings().falsePositiveRate(), Shards.MAX_BYTES);
        Manifest manifest = new Manifest(UUID.randomUUID().toString(), layout, capacity, 0, position);
        registry.register(manifest);
        Shards shards = registry.shardsOf(manifest);
        shards.create();
        TrackedGeneration next = new TrackedGeneration(shards, new TrackedGeneration.Split(head, 0, position.high()));
        tracked.begin(next);
        return new Building(next, replaced);
    }

    private final class Building implements NewFilter {
        private final TrackedGeneration next;
        private final @Nullable Manifest replaced;
        private final ShardedLayout layout;
        private final long granted;
        private final int shardsPerPass;
        private int firstShard;
        private long @Nullable [][] words;
        private boolean mayBePublished;

        Building(TrackedGeneration next, @Nullable Manifest replaced) {
            this.next = next;
            this.replaced = replaced;
            this.layout = next.shards().manifest().layout();
            int bytesEach = next.shards().bytesEach();
            this.granted = guard.settings().memory().take((long) layout.shards() * bytesEach, 0);
            this.shardsPerPass = (int) Math.max(1, granted / bytesEach);
        }

        @Override
        public int passes() {
            return (layout.shards() + shardsPerPass - 1) / shardsPerPass;
        }

        @Override
        public boolean isWanted() {
            return !lostLock && tracked.isPending(next);
        }

        @Override
        public void add(List<Object> keys) {
            long[][] shards = words();
            for (Object key : keys) {
                long hash = layout.hash(key);
                int shard = layout.shardOf(hash) - firstShard;
                if (shard >= 0 && shard < shards.length) {
                    long[] own = shards[shard];
                    layout.forEachProbe(hash, (word, mask) -> own[word] |= mask);
                }
            }
        }

        @Override
        public void endPass() {
            for (long[] shard : words()) {
                if (!next.shards().merge(firstShard++, shard)) {
                    throw new GuardException("Redis lost a shard during the build. Give it memory for two filters.");
                }
            }
            words = null;
        }

        /** The words of this pass's shards. */
        private long[][] words() {
            if (words == null) {
                words = new long[Math.min(shardsPerPass, layout.shards() - firstShard)][layout.words()];
            }
            return words;
        }

        @Override
        public void publish(long bias) {
            // If the reply is lost, other instances may already use the shards.
            mayBePublished = true;
            if (!tracked.isPending(next)
                    || !registry.publish(lockId, next.shards().manifest().withBias(bias))) {
                mayBePublished = false;
                throw new ScanOvertakenException();
            }
            if (replaced != null) {
                registry.remove(replaced, GenerationRegistry.GRACE);
            }
            serve.accept(next);
        }

        @Override
        public void close() {
            guard.settings().memory().giveBack(granted);
            try {
                if (!mayBePublished) {
                    registry.remove(next.shards().manifest(), Duration.ZERO);
                }
            } catch (RuntimeException unreachable) {
                // It is registered, so the next builder removes it.
            }
        }
    }
}
