package io.github.bloomguard;

import io.github.bloomguard.filter.Filter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A guard's own filter on the heap, made from a scan or from a snapshot. */
final class MemoryFilter implements StoredFilter, StoredFilter.View {
    private final Store.Owner guard;
    private final ChangeFeed feed;
    private final Generations generations = new Generations();
    private final @Nullable Snapshots snapshots;
    private volatile @Nullable Scan scan;
    private boolean snapshotTried;
    private int failedScans;

    MemoryFilter(Store.Owner guard) {
        this.guard = guard;
        this.feed = guard.feed();
        Path directory = guard.settings().snapshotDirectory();
        this.snapshots = directory == null ? null : new Snapshots(guard.name(), guard.settings(), directory);
    }

    @Override
    public @Nullable View view() {
        return generations.serving() == null ? null : this;
    }

    @Override
    public long revision() {
        return generations.revision();
    }

    @Override
    public Verdict probe(Object key) {
        Generation serving = generations.serving();
        if (serving == null) {
            return Verdict.NOT_READY;
        }
        return serving.mightContain(key) ? Verdict.MAYBE_PRESENT : Verdict.ABSENT;
    }

    @Override
    public Verdict probeAgain(Object key) {
        return probe(key);
    }

    @Override
    public Built build(boolean afresh) throws Exception {
        int failedBefore = failedScans;
        failedScans = 0;
        try {
            Generation loaded = fromSnapshot();
            Generation built = loaded != null ? loaded : fromScan(failedBefore);
            if (built.isCrowded()) {
                guard.requestBuild();
            }
            return loaded != null ? Built.LOADED : Built.SCANNED;
        } finally {
            generations.abandon();
        }
    }

    @Override
    public int failedScans() {
        return failedScans;
    }

    @Override
    public void written(Object key) {
        if (generations.add(key)) {
            guard.requestBuild();
        }
    }

    @Override
    public void deleted(Object key) {
        generations.remove(key);
    }

    @Override
    public boolean drop() {
        return generations.drop();
    }

    /** Hooks do not report deletes to a plain filter, so it learns of them from the table's size. */
    @Override
    public void review() throws Exception {
        Generation serving = generations.serving();
        if (serving != null && serving.isStale(guard.source().estimateKeys())) {
            guard.requestBuild();
        }
    }

    @Override
    public void save() {
        if (snapshots != null) {
            snapshots.save(generations, feed);
        }
    }

    @Override
    public Measures measures() {
        Generation serving = generations.serving();
        return serving == null
                ? Measures.NONE
                : new Measures(
                        serving.keys(),
                        serving.allotment().capacity(),
                        serving.bytes(),
                        serving.estimatedFalsePositiveRate());
    }

    @Override
    public GuardStatus.@Nullable Progress progress() {
        Scan running = scan;
        return running == null ? null : running.progress();
    }

    @Override
    public @Nullable String trouble() {
        Generation serving = generations.serving();
        if (serving != null && serving.allotment().isShort()) {
            return serving.allotment().shortage();
        }
        return snapshots == null ? null : snapshots.trouble();
    }

    @Override
    public void close() {
        save();
        generations.close();
    }

    /** Returns null unless this is the first build, and the journal can bring a snapshot up to date. */
    private @Nullable Generation fromSnapshot() throws Exception {
        if (snapshots == null || snapshotTried) {
            return null;
        }
        feed.attach(guard);
        snapshotTried = true;
        Generation loaded = snapshots.load(feed);
        if (loaded == null) {
            return null;
        }
        loaded.removals().apply();
        generations.begin(loaded);
        try {
            promote(loaded);
            return loaded;
        } catch (Exception e) {
            generations.abandon();
            snapshots.setAside("The journal no longer has every key written since");
            return null;
        }
    }

    private Generation fromScan(int failedBefore) throws Exception {
        feed.attach(guard);
        long estimate = guard.source().estimateKeys();
        Generation built = scan(estimate, estimate, failedBefore);
        // If the estimate was too low, the scan has counted.
        return built.isCrowded() ? scan(built.keys(), estimate, failedBefore) : built;
    }

    private Generation scan(long expectedKeys, long estimate, int failedBefore) throws Exception {
        Generation next = allocate(expectedKeys);
        generations.begin(next);
        feed.awaitEarlierWriters();
        Scan running = new Scan(guard.name(), expectedKeys, () -> generations.building() == next);
        scan = running;
        try {
            running.run(guard.source(), next.scanned(feed));
        } catch (Exception e) {
            failedScans = e instanceof Scan.Overtaken ? 0 : failedBefore + 1;
            throw e;
        } finally {
            scan = null;
        }
        next.removals().apply();
        next.setBias(Math.min(0, estimate - next.keys()));
        promote(next);
        return next;
    }

    private Generation allocate(long expectedKeys) {
        Generation serving = generations.serving();
        Allotment allotment = new Allotment(
                guard.settings(), StoredFilter.capacityFor(expectedKeys), serving == null ? 0 : serving.bytes());
        Filter filter = allotment.createFilter();
        if (filter == null) {
            allotment.giveBack();
            failedScans = Integer.MAX_VALUE - 1;
            throw new GuardException(
                    "The heap has no room for a filter of " + allotment.bytes() + " bytes. Lower max-memory.");
        }
        return new Generation(filter, allotment);
    }

    private void promote(Generation built) throws Exception {
        feed.verify();
        if (!generations.promote(built)) {
            throw new Scan.Overtaken();
        }
    }
}
