package io.github.bloomguard.redis;

import io.github.bloomguard.StoredFilter;
import io.github.bloomguard.Verdict;
import io.lettuce.core.RedisCommandInterruptedException;
import io.lettuce.core.RedisFuture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks Redis about keys, on a connection that nothing large ever holds up. */
final class Lookups {
    /** How long a lookup waits for a reply. After one has waited in vain, none waits until Redis answers again. */
    private static final long WAIT = TimeUnit.MILLISECONDS.toNanos(100);

    /** And this for each key, so that a large collection in a busy JVM is not taken for a slow Redis. */
    private static final long WAIT_PER_KEY = TimeUnit.MICROSECONDS.toNanos(200);

    /** The keys of one round trip. */
    private static final int PIPELINE = 1_000;

    private final Link link;
    private final Consumer<Follower> unproved;
    private volatile @Nullable String failure;

    /** {@code unproved} hears of a generation one of whose shards has lost bits. */
    Lookups(Link link, Consumer<Follower> unproved) {
        this.link = link;
        this.unproved = unproved;
    }

    /** Why lookups are not being sent, or null. */
    @Nullable
    String failure() {
        return failure;
    }

    /** Lets lookups be sent, once every shard has answered. Returns their lowest stamp. */
    long check(Shards shards) {
        try {
            long stamp = shards.lowestStamp(link);
            failure = null;
            return stamp;
        } catch (RuntimeException e) {
            fail(e);
            link.reset();
            throw e;
        }
    }

    void fail(RuntimeException cause) {
        failure = "Redis does not answer, so lookups go through: " + cause;
    }

    StoredFilter.View view(Followers followers, Follower follower) {
        return new View(followers, follower, follower.split());
    }

    /** It keeps the split that it began with, whose head leads to every key that its stamp does not speak for. */
    private final class View implements StoredFilter.View {
        private final Followers followers;
        private final Follower follower;
        private final Follower.Split split;

        View(Followers followers, Follower follower, Follower.Split split) {
            this.followers = followers;
            this.follower = follower;
            this.split = split;
        }

        @Override
        public Verdict probe(Object key) {
            return probeAll(List.of(key)).get(0);
        }

        @Override
        public List<Verdict> probeAll(List<Object> keys) {
            List<Verdict> verdicts = new ArrayList<>(keys.size());
            try {
                while (verdicts.size() < keys.size() && failure == null) {
                    ask(keys.subList(verdicts.size(), Math.min(keys.size(), verdicts.size() + PIPELINE)), verdicts);
                }
            } catch (RedisCommandInterruptedException callersOwn) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException e) {
                fail(e);
            }
            verdicts.addAll(Collections.nCopies(keys.size() - verdicts.size(), Verdict.NO_STORE));
            return verdicts;
        }

        @Override
        public Verdict probeAgain(Object key) {
            if (split.head().leadsTo(key)) {
                return Verdict.MAYBE_PRESENT;
            }
            return followers.isDropped() ? Verdict.NOT_READY : Verdict.ABSENT;
        }

        private void ask(List<Object> keys, List<Verdict> verdicts) {
            Shards shards = follower.shards();
            long[] hashes = new long[keys.size()];
            List<RedisFuture<List<Long>>> replies = new ArrayList<>(keys.size());
            for (int at = 0; at < hashes.length; at++) {
                hashes[at] = shards.manifest().layout().hash(keys.get(at));
                replies.add(shards.read(link.commands(), hashes[at]));
            }
            long deadline = System.nanoTime() + WAIT + WAIT_PER_KEY * hashes.length;
            for (int at = 0; at < hashes.length; at++) {
                List<Long> reply = Link.await(replies.get(at), deadline - System.nanoTime());
                if (!split.isProvedBy(Shards.stampOf(reply))) {
                    unproved.accept(follower);
                    verdicts.add(Verdict.NO_STORE);
                } else {
                    boolean held =
                            shards.holds(reply, hashes[at]) || split.head().leadsTo(keys.get(at));
                    verdicts.add(held ? Verdict.MAYBE_PRESENT : Verdict.ABSENT);
                }
            }
        }
    }
}
