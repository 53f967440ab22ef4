package io.github.bloomguard;

import io.github.bloomguard.GuardStatus.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a table certainly has no row with a key. Whenever it is not sure, it says why and lets the lookup
 * through. Thread-safe.
 */
public final class Guard implements AutoCloseable {

    /*
     * A lookup probes the filter twice. The first probe lets present keys go without any further cost. Only a miss
     * makes the feed confirm that it is up to date, which may take a round trip, and only a probe made after that
     * confirmation can prove a key absent. The second probe is spared if the filter has not changed since the first.
     */

    private final String name;
    private final GuardSettings settings;
    private final KeySource source;
    private final ChangeFeed feed;
    private final Keeper keeper;
    private final StoredFilter filter;
    private final CountDownLatch warmUp = new CountDownLatch(1);
    private final LongAdder[] lookups = new LongAdder[Verdict.values().length];
    private final LongAdder foundNothing = new LongAdder();
    private volatile boolean suspended;

    private Guard(
            String name, GuardSettings settings, KeySource source, ChangeFeed feed, ScheduledExecutorService executor) {
        this.name = name;
        this.settings = settings;
        this.source = source;
        this.feed = feed;
        this.keeper = new Keeper(name, settings, source, feed, executor);
        this.filter = keeper.filter();
        Arrays.setAll(lookups, verdict -> new LongAdder());
    }

    /**
     * Attaches to the feed and starts warming up in the background. The guard owns the feed from here on.
     *
     * @param executor runs the rebuilds; guards that share a single thread rebuild one at a time. It must outlive the
     *     guard.
     * @throws GuardException if the feed refuses the table
     */
    public static Guard start(
            String name, GuardSettings settings, KeySource source, ChangeFeed feed, ScheduledExecutorService executor) {
        Guard guard = new Guard(name, settings, source, feed, executor);
        try {
            feed.attach(guard.keeper);
        } catch (GuardException refusal) {
            guard.close();
            throw refusal;
        } catch (Exception passing) {
            // The first build attaches again, reports the failure and keeps trying.
        }
        var unused = guard.keeper.warmUp().whenComplete((built, failure) -> guard.warmUp.countDown());
        return guard;
    }

    public String name() {
        return name;
    }

    /**
     * Judges one key, and counts the verdict.
     *
     * @param key the value as it would be bound to the query, or a {@link List} of them for a composite key
     */
    public Verdict check(@Nullable Object key, Caller caller) {
        return check(key, caller, null);
    }

    /** Judges one key, and also finds it absent if {@link #foundNothing} has settled it for this comparison. */
    public Verdict check(@Nullable Object key, Caller caller, @Nullable Comparison comparison) {
        return count(judge(key, caller, comparison));
    }

    /** Judges as {@link #check} does, but leaves it to the caller to {@link #count} what became of the lookup. */
    public Verdict judge(@Nullable Object key, Caller caller, @Nullable Comparison comparison) {
        Object canonical = canonical(key);
        StoredFilter.View view = filter.view();
        if (suspended || key == null || canonical == null || view == null) {
            return unjudged(canonical);
        }
        long revision = view.revision();
        Verdict first = view.probe(canonical);
        if (!needsConfirming(first, canonical, key, comparison)) {
            return first;
        }
        Verdict confirmation = confirm(caller);
        if (first == Verdict.ABSENT && revision != StoredFilter.View.UNTRACKED && revision == view.revision()) {
            return confirmation;
        }
        return confirmed(confirmation, view, first, canonical, key, comparison);
    }

    /** Judges each key as {@link #check} does, at the cost of one confirmation for all. */
    public List<Verdict> checkAll(List<? extends @Nullable Object> keys, Caller caller) {
        List<Verdict> verdicts = judgeAll(keys, caller, null);
        verdicts.forEach(this::count);
        return verdicts;
    }

    /** Judges each key as {@link #judge} does, at the cost of one confirmation for all. */
    public List<Verdict> judgeAll(
            List<? extends @Nullable Object> keys, Caller caller, @Nullable Comparison comparison) {
        List<@Nullable Object> canonicals = new ArrayList<>(keys.size());
        keys.forEach(key -> canonicals.add(canonical(key)));
        StoredFilter.View view = suspended ? null : filter.view();
        Iterator<Verdict> probes = view == null
                ? Collections.emptyIterator()
                : view.probeAll(canonicals.stream().filter(Objects::nonNull).toList())
                        .iterator();
        Iterator<@Nullable Object> eachCanonical = canonicals.iterator();
        List<Verdict> verdicts = new ArrayList<>(keys.size());
        Verdict confirmation = null;
        for (Object key : keys) {
            Object canonical = eachCanonical.next();
            if (key == null || canonical == null || view == null) {
                verdicts.add(unjudged(canonical));
                continue;
            }
            Verdict verdict = probes.next();
            if (needsConfirming(verdict, canonical, key, comparison)) {
                confirmation = confirmation != null ? confirmation : confirm(caller);
                verdict = confirmed(confirmation, view, verdict, canonical, key, comparison);
            }
            verdicts.add(verdict);
        }
        return verdicts;
    }

    /**
     * Judges one lookup of several keys, which is absent only if all are. It waits for no confirmation if any key passes
     * the filter.
     */
    public Verdict judgeTogether(
            List<? extends @Nullable Object> keys, Caller caller, @Nullable Comparison comparison) {
        if (keys.size() == 1) {
            return judge(keys.get(0), caller, comparison);
        }
        List<Object> canonicals = new ArrayList<>(keys.size());
        for (Object key : keys) {
            Object canonical = canonical(key);
            if (canonical == null) {
                return unjudged(null);
            }
            canonicals.add(canonical);
        }
        StoredFilter.View view = filter.view();
        if (suspended || view == null || keys.isEmpty()) {
            return unjudged(keys.isEmpty() ? null : canonicals);
        }
        List<Verdict> probes = view.probeAll(canonicals);
        for (int index = 0; index < probes.size(); index++) {
            Object key = Objects.requireNonNull(keys.get(index));
            if (!needsConfirming(probes.get(index), canonicals.get(index), key, comparison)) {
                return probes.get(index);
            }
        }
        Verdict verdict = confirm(caller);
        for (int index = 0; index < probes.size() && verdict == Verdict.ABSENT; index++) {
            Object key = Objects.requireNonNull(keys.get(index));
            verdict = confirmed(verdict, view, probes.get(index), canonicals.get(index), key, comparison);
        }
        return verdict;
    }

    /** Counts one lookup that was {@linkplain #judge judged}, and returns its verdict. */
    public Verdict count(Verdict verdict) {
        counter(verdict).increment();
        return verdict;
    }

    /**
     * Reports that a key judged {@link Verdict#MAYBE_PRESENT} found nothing. That is no proof that it is absent. But if it
     * happens again, the guard asks the table on this thread, and if no row has the key, finds it absent until one does.
     * Never throws.
     *
     * @param comparison the method's own, or null to only count the event
     */
    public void foundNothing(Object key, @Nullable Comparison comparison) {
        foundNothing.increment();
        Object canonical = canonical(key);
        if (comparison != null && canonical != null) {
            keeper.foundNothing(canonical, key, comparison);
        }
    }

    /** Lets every lookup through until {@link #resume}. The filter is kept current meanwhile. */
    public void suspend() {
        suspended = true;
    }

    public void resume() {
        suspended = false;
    }

    /**
     * Builds a new filter in the background while the old one serves. Requests that arrive before it starts share it.
     * If it fails, so does the future, and the guard keeps trying by itself.
     */
    public CompletableFuture<Void> rebuild() {
        return keeper.rebuild();
    }

    /** Waits until the first build has ended, whether or not it succeeded. */
    public void awaitWarmUp() throws InterruptedException {
        warmUp.await();
    }

    /** Waits until the guard has a filter that it trusts, and returns whether it has. */
    public boolean awaitReady(Duration timeout) throws InterruptedException {
        return keeper.awaitReady(timeout);
    }

    public GuardStatus status() {
        Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
        for (Verdict verdict : Verdict.values()) {
            counts.put(verdict, counter(verdict).sum());
        }
        StoredFilter.Measures measures = filter.measures();
        State state = keeper.state();
        long passed = foundNothing.sum();
        return new GuardStatus(
                name,
                suspended && state != State.CLOSED ? State.SUSPENDED : state,
                keeper.reason(),
                measures.keys(),
                measures.capacity(),
                measures.bytes(),
                settings.falsePositiveRate(),
                measures.estimatedFalsePositiveRate(),
                (double) passed
                        / (double) Math.max(1, passed + counter(Verdict.ABSENT).sum()),
                passed,
                keeper.rebuilds(),
                keeper.isRebuilding(),
                filter.progress(),
                keeper.lastRebuild(),
                Collections.unmodifiableMap(counts));
    }

    /** Writes a snapshot if it keeps them, and detaches from the feed. Later lookups go through. */
    @Override
    public void close() {
        keeper.close();
    }

    private @Nullable Object canonical(@Nullable Object key) {
        return key == null ? null : source.canonical(key);
    }

    private Verdict unjudged(@Nullable Object canonical) {
        return suspended ? Verdict.SUSPENDED : canonical == null ? Verdict.UNKNOWN_KEY : Verdict.NOT_READY;
    }

    private boolean needsConfirming(Verdict first, Object canonical, Object key, @Nullable Comparison comparison) {
        return first == Verdict.ABSENT
                || (first == Verdict.MAYBE_PRESENT && keeper.isSettledAbsent(canonical, key, comparison));
    }

    /** Looks again at whichever said "absent": the filter, or the settled keys. */
    private Verdict confirmed(
            Verdict confirmation,
            StoredFilter.View view,
            Verdict first,
            Object canonical,
            Object key,
            @Nullable Comparison comparison) {
        if (confirmation != Verdict.ABSENT) {
            return confirmation;
        }
        if (first == Verdict.ABSENT) {
            return view.probeAgain(canonical);
        }
        return keeper.isSettledAbsent(canonical, key, comparison) ? Verdict.ABSENT : Verdict.MAYBE_PRESENT;
    }

    private Verdict confirm(Caller caller) {
        Transaction transaction;
        try {
            transaction = caller.transaction();
        } catch (RuntimeException e) {
            transaction = Transaction.OPAQUE;
        }
        return switch (transaction) {
            case NONE, OPEN -> feed.confirm(transaction);
            case UNFLUSHED -> Verdict.UNFLUSHED_WORK;
            case OPAQUE -> Verdict.ISOLATION;
        };
    }

    @SuppressWarnings("EnumOrdinal")
    private LongAdder counter(Verdict verdict) {
        return lookups[verdict.ordinal()];
    }
}
