package io.github.bloomguard.redis;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.Position;
import io.github.bloomguard.Scan;
import io.github.bloomguard.Store;
import io.github.bloomguard.StoredFilter;
import io.github.bloomguard.redis.Follower.Split;
import io.lettuce.core.RedisException;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A guard's filter in Redis: which generation this instance trusts, and how it comes by the next. */
final class RedisFilter implements StoredFilter {

    /*
     * Redis need not be current, only provably not too old. Each instance reads the journal as it does for a filter of its
     * own, and keeps the latest keys in memory. A lookup is absent if its shard lacks the key and bears a stamp from which
     * on this instance has every key, and those lack it too. Now and then each instance writes its keys to the shards,
     * advances the stamps and forgets what they speak for; all write the same bits, so they need not agree on who does.
     *
     * Every fault ends in the same mend: take the published generation, and read the journal from its lowest stamp. Only
     * if a shard is gone or the journal no longer reaches back does one instance scan the table, while the others wait.
     */

    private static final long POLL_MS = 100;
    private static final long RENEW_LOCK_MS = 1_000;

    /** How often a new generation is given the chance to catch up before the journal is read again instead. */
    private static final int SWITCH_ATTEMPTS = 20;

    private final Store.Owner guard;
    private final ChangeFeed feed;
    private final Link link;
    private final Link lookupLink;
    private final Lookups lookups;
    private final Upkeep upkeep;
    private final ScheduledExecutorService threads;
    private volatile Followers followers = new Followers();

    /** A generation that must not serve on, since it is crowded or stale or an operator has asked for a new one. */
    private volatile @Nullable String unwanted;

    private volatile @Nullable Directory directory;
    private volatile @Nullable ShardBuilder builder;
    private volatile boolean closed;
    private int failedScans;

    RedisFilter(Store.Owner guard, Link link, Link lookupLink) {
        this.guard = guard;
        this.feed = guard.feed();
        this.link = link;
        this.lookupLink = lookupLink;
        this.lookups = new Lookups(lookupLink, this::unproved);
        this.upkeep = new Upkeep(guard, link, lookups, this::unproved, this::replace);
        // Two, so that a slow flush cannot cost a builder its lock.
        this.threads = Executors.newScheduledThreadPool(2, task -> {
            Thread thread = new Thread(task, "bloom-guard-redis");
            thread.setDaemon(true);
            return thread;
        });
        var unused =
                threads.scheduleWithFixedDelay(this::tend, Upkeep.PERIOD_MS, Upkeep.PERIOD_MS, TimeUnit.MILLISECONDS);
        unused = threads.scheduleWithFixedDelay(this::renewLock, RENEW_LOCK_MS, RENEW_LOCK_MS, TimeUnit.MILLISECONDS);
    }

    @Override
    public @Nullable View view() {
        Followers current = followers;
        Follower serving = current.serving();
        return serving == null ? null : lookups.view(current, serving);
    }

    @Override
    public Built build(boolean afresh) throws Exception {
        int failedBefore = failedScans;
        failedScans = 0;
        try {
            Directory place = attach();
            if (afresh) {
                Manifest current = place.current();
                unwanted = current == null ? null : current.id();
            }
            return obtain(place, failedBefore);
        } catch (RedisException e) {
            link.reset();
            throw e;
        } finally {
            followers.abandon();
        }
    }

    @Override
    public int failedScans() {
        return failedScans;
    }

    @Override
    public void written(Object key) {
        if (!followers.add(key)) {
            guard.lost("more keys were written than can wait for Redis");
        }
    }

    /** The old followers are ended first, so that a lookup which still holds them cannot miss a key that goes to the new. */
    @Override
    public synchronized boolean drop() {
        boolean served = followers.drop();
        if (!closed) {
            followers = new Followers();
        }
        return served;
    }

    @Override
    public void review() throws Exception {
        Follower serving = followers.serving();
        long keys = upkeep.measures().keys();
        if (serving != null
                && StoredFilter.isStale(
                        keys, keys + upkeep.bias() - guard.source().estimateKeys())) {
            replace(serving);
        }
    }

    @Override
    public Measures measures() {
        return followers.serving() == null ? Measures.NONE : upkeep.measures();
    }

    @Override
    public GuardStatus.@Nullable Progress progress() {
        ShardBuilder running = builder;
        return running == null ? null : running.progress();
    }

    @Override
    public @Nullable String trouble() {
        return lookups.failure() != null ? lookups.failure() : upkeep.failure();
    }

    @Override
    public void close() {
        closed = true;
        drop();
        threads.shutdownNow();
        lookupLink.close();
        link.close();
    }

    /** A new origin means that the server was restarted or the table changed, so no instance can use the old bits. */
    private Directory attach() throws Exception {
        feed.attach(guard);
        String origin = Objects.requireNonNull(feed.position()).origin();
        Directory former = directory;
        if (former != null && former.origin().equals(origin)) {
            return former;
        }
        if (former != null) {
            former.expire(Directory.GRACE);
        }
        Directory place =
                new Directory(link, guard.name(), origin, guard.settings().falsePositiveRate());
        directory = place;
        return place;
    }

    private Built obtain(Directory place, int failedBefore) throws Exception {
        String lock = UUID.randomUUID().toString();
        String rejected = null;
        while (!closed && attach() == place) {
            Manifest current = place.current();
            String id = current == null ? null : current.id();
            if (current != null
                    && !current.id().equals(unwanted)
                    && !current.id().equals(rejected)) {
                Follower serving = followers.serving();
                if (serving != null && serving.id().equals(id)) {
                    return Built.UNCHANGED;
                }
                if (adopt(place.shardsOf(current))) {
                    return Built.LOADED;
                }
                rejected = id;
            } else if (!place.tryLock(lock)) {
                Thread.sleep(POLL_MS);
            } else if (scanUnlessPublished(place, lock, id, failedBefore)) {
                return Built.SCANNED;
            }
        }
        throw new Scan.Overtaken();
    }

    /** Builds a generation, unless another instance has published one since {@code seen} was read. */
    private boolean scanUnlessPublished(Directory place, String lock, @Nullable String seen, int failedBefore)
            throws Exception {
        Followers reading = followers;
        ShardBuilder running = new ShardBuilder(guard, place, reading, lock);
        builder = running;
        try {
            Manifest current = place.current();
            if (current != null && !current.id().equals(seen)) {
                return false;
            }
            serve(reading, running.build());
            upkeep.published();
            return true;
        } catch (Exception e) {
            failedScans = running.hasScanned() && !(e instanceof Scan.Overtaken) ? failedBefore + 1 : 0;
            throw e;
        } finally {
            builder = null;
            place.unlock(lock);
        }
    }

    /** Makes a published generation serve, unless it has lost a shard or the journal cannot bring it up to date. */
    private boolean adopt(Shards shards) throws Exception {
        long stamp = lookups.check(shards);
        Followers reading = followers;
        for (int attempt = 0; stamp > 0 && attempt < SWITCH_ATTEMPTS; attempt++) {
            Follower serving = reading.serving();
            if (serving == null) {
                break;
            }
            // The keys at hand may follow on from its stamps, and then no lookup has to go through.
            Split split = serving.split();
            if (stamp >= split.floor()) {
                Follower next = new Follower(shards, new Split(split.head(), split.floor(), split.floor()));
                reading.begin(next);
                serve(reading, next);
                return true;
            }
            Thread.sleep(POLL_MS);
            stamp = lookups.check(shards);
        }
        return stamp > 0 && catchUp(shards, stamp);
    }

    private boolean catchUp(Shards shards, long stamp) throws Exception {
        // While a long transaction holds the stamps back, the scan's own position is the later one.
        Position scanned = shards.manifest().position();
        boolean advanced = stamp > scanned.low();
        Position from = advanced ? Position.below(scanned.origin(), stamp) : scanned;
        Followers reading;
        Follower next;
        // A sync by the upkeep would start the journal again before anyone records its keys.
        synchronized (upkeep.syncing) {
            if (!feed.rewind(from)) {
                throw new Scan.Overtaken();
            }
            reading = followers;
            next = new Follower(shards, new Split(reading.record(), advanced ? stamp : 0, from.high()));
            reading.begin(next);
        }
        try {
            feed.verify();
        } catch (Exception e) {
            if (!reading.isDropped()) {
                throw e;
            }
        }
        if (reading.isDropped()) {
            return false;
        }
        serve(reading, next);
        return true;
    }

    private void serve(Followers reading, Follower next) {
        if (!next.split().isProvedBy(lookups.check(next.shards()))) {
            throw new RedisException(
                    "Redis lost a shard before the filter could serve. Give it memory for two filters.");
        }
        upkeep.measure(next);
        if (!reading.promote(next)) {
            throw new Scan.Overtaken();
        }
    }

    private void unproved(Follower follower) {
        if (followers.serving() == follower) {
            guard.lost("Redis has lost some of the filter, or gone back to an older state");
        }
    }

    private void replace(Follower follower) {
        if (!follower.id().equals(unwanted)) {
            unwanted = follower.id();
            guard.requestBuild();
        }
    }

    private void tend() {
        Directory place = directory;
        if (place != null) {
            upkeep.run(place, followers);
        }
    }

    private void renewLock() {
        ShardBuilder running = builder;
        try {
            if (running != null) {
                running.renewLock();
            }
        } catch (RuntimeException unreachable) {
            // If it lapses, publishing fails.
        }
    }
}
