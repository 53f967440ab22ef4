package io.github.bloomguard;

import io.github.bloomguard.filter.Filter;
import org.jspecify.annotations.Nullable;

/** Makes a whole filter and lets it serve, from a scan or from a snapshot. One thread at a time calls it. */
final class Builder {
    private final String name;
    private final GuardSettings settings;
    private final KeySource source;
    private final ChangeFeed feed;
    private final Generations generations;
    private volatile @Nullable Scan scan;
    private int failedScans;

    Builder(String name, GuardSettings settings, KeySource source, ChangeFeed feed, Generations generations) {
        this.name = name;
        this.settings = settings;
        this.source = source;
        this.feed = feed;
        this.generations = generations;
    }

    GuardStatus.@Nullable Progress progress() {
        Scan running = scan;
        return running == null ? null : running.progress();
    }

    /** Returns how many attempts in a row, up to the latest, have failed in the scan itself. */
    int failedScans() {
        return failedScans;
    }

    /** Returns null if the journal cannot bring the snapshot up to date, or there is none. */
    @Nullable
    Generation fromSnapshot(Snapshots snapshots, ChangeFeed.Listener listener) throws Exception {
        feed.attach(listener);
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

    Generation fromScan(ChangeFeed.Listener listener) throws Exception {
        int failedBefore = failedScans;
        failedScans = 0;
        feed.attach(listener);
        long estimate = source.estimateKeys();
        Generation built = build(estimate, estimate, failedBefore);
        // If the estimate was too low, the scan has counted.
        return built.isCrowded() ? build(built.keys(), estimate, failedBefore) : built;
    }

    private Generation build(long expectedKeys, long estimate, int failedBefore) throws Exception {
        Generation next = allocate(expectedKeys);
        generations.begin(next);
        feed.awaitEarlierWriters();
        Scan running = new Scan(name, next, expectedKeys, feed, () -> generations.building() == next);
        scan = running;
        try {
            running.run(source);
        } catch (Exception e) {
            failedScans = e instanceof Scan.Overtaken ? 0 : failedBefore + 1;
            throw e;
        } finally {
            scan = null;
        }
        next.setBias(Math.min(0, estimate - next.keys()));
        promote(next);
        return next;
    }

    private Generation allocate(long expectedKeys) {
        Generation serving = generations.serving();
        Allotment allotment =
                new Allotment(settings, Allotment.capacityFor(expectedKeys), serving == null ? 0 : serving.bytes());
        Filter filter = allotment.createFilter();
        if (filter == null) {
            allotment.giveBack();
            failedScans = Integer.MAX_VALUE;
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
