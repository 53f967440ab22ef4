package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Setup;
import io.github.bloomguard.benchmarks.database.Work;
import io.github.bloomguard.benchmarks.measure.Markdown;
import io.github.bloomguard.benchmarks.measure.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** The sum of one load's rounds. */
final class Tally {
    /** The headings of {@link #counts}. */
    static final String COUNTS = "syncs/s | to the table";

    final Load load;
    private final List<double[]> latencies = new ArrayList<>();
    private Work work = Work.NONE;
    private long calls;
    private long nanos;

    Tally(Load load) {
        this.load = load;
    }

    void add(Client.Calls made) {
        calls += made.count;
        latencies.add(made.nanos.build().toArray());
    }

    void add(Work done, long elapsedNanos) {
        work = work.plus(done);
        nanos += elapsedNanos;
    }

    Setup setup() {
        return load.side().setup;
    }

    /** The cells for syncs a second, and for the share of lookups that went through. */
    String counts() {
        // MariaDB takes no lock to count, and so loses a few when threads meet.
        long slack = Engines.chosen().isPostgres() ? 0 : calls / 50;
        if (setup() == Setup.UNGUARDED && Math.abs(work.lookups() - calls) > slack) {
            throw new IllegalStateException(
                    "The server counted " + work.lookups() + " of " + calls + " unguarded lookups");
        }
        return Markdown.number(syncsPerSecond(), 0) + " | "
                + Markdown.number(100.0 * (double) work.lookups() / (double) calls, 2) + "%";
    }

    /** The cell, which is empty for the side that the others are compared with. */
    String ifGuarded(String cell) {
        return setup() == Setup.UNGUARDED ? "" : cell;
    }

    double callsPerSecond() {
        return perSecond(calls);
    }

    double syncsPerSecond() {
        return perSecond(work.syncs());
    }

    double journalsPerSync() {
        return (double) work.journals() / (double) work.syncs();
    }

    double percentOfCore() {
        return 100.0 * (double) work.cpuNanos() / (double) nanos;
    }

    double cpuMicrosPerCall() {
        return cpuMicrosPer(calls);
    }

    double cpuMicrosPerSync() {
        return cpuMicrosPer(work.syncs());
    }

    /** The milliseconds of the calls that were timed. */
    Samples millis() {
        return new Samples(latencies.stream().flatMapToDouble(DoubleStream::of).map(latency -> latency / 1e6));
    }

    private double cpuMicrosPer(long count) {
        return (double) work.cpuNanos() / 1e3 / (double) count;
    }

    private double perSecond(long count) {
        return 1e9 * (double) count / (double) nanos;
    }
}
