package io.github.bloomguard.benchmarks.proxy;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.bloomguard.GuardStatus;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times all calls on one database, and prints its rows of the table. They share one JVM and take turns, so Spring's code
 * is compiled for all of them, as it is in an application, and a slow spell of the machine meets them alike.
 */
public final class Heat {
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 3;

    private Heat() {}

    /** Takes the database's title and its URL. */
    public static void main(String[] arguments) throws RunnerException, SQLException {
        try (Shop shop = new Shop(arguments[1])) {
            Calls.running = shop;
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                timeAll(new HashMap<>());
            }
            GuardStatus before = shop.status();
            Map<String, List<IterationResult>> results = new HashMap<>();
            for (int round = 0; round < ROUNDS; round++) {
                timeAll(results);
            }
            GuardStatus after = shop.status();
            shop.requireAnswersFromAspect();
            long answered = after.endedBeforeCache() - before.endedBeforeCache();
            long undecided = undecided(after) - undecided(before);
            long late = after.endedAtStatement() - before.endedAtStatement();
            if (100 * (late + undecided) >= answered) {
                throw new IllegalStateException("The aspect did not answer the timed calls: " + after);
            }
            printRow(arguments[0], "bean", results);
            printRow(arguments[0], "repository", results);
            if (undecided > 0) {
                System.out.println(undecided + " timed calls went through undecided.");
            }
        }
    }

    /** The lookups that were not rejected, and did not pass the filter either. */
    private static long undecided(GuardStatus status) {
        return status.passThroughs().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private static void timeAll(Map<String, List<IterationResult>> results) throws RunnerException {
        for (RunResult run : new Runner(new OptionsBuilder()
                        .include(Calls.class.getName())
                        .forks(0)
                        .mode(Mode.AverageTime)
                        .timeUnit(NANOSECONDS)
                        .warmupIterations(1)
                        .warmupTime(TimeValue.milliseconds(100))
                        .measurementIterations(3)
                        .measurementTime(TimeValue.milliseconds(100))
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run()) {
            results.computeIfAbsent(run.getPrimaryResult().getLabel(), name -> new ArrayList<>())
                    .addAll(run.getAggregatedResult().getIterationResults());
        }
    }

    private static void printRow(String database, String kind, Map<String, List<IterationResult>> results) {
        System.out.printf("| %-10s | %-10s |", database, kind);
        for (String call : List.of("Bare", "Rejected", "Hit", "GuardedHit")) {
            System.out.printf(
                    Locale.ROOT,
                    " %7.1f (%3.0f) |",
                    median(results.get(kind + call), Heat::nanos),
                    median(results.get(kind + call), Heat::bytes));
        }
        System.out.printf(
                Locale.ROOT,
                " %14.2f |%n",
                median(results.get(kind + "Rejected"), Heat::nanos) / median(results.get(kind + "Hit"), Heat::nanos));
    }

    private static double nanos(IterationResult iteration) {
        return iteration.getPrimaryResult().getScore();
    }

    private static double bytes(IterationResult iteration) {
        return Objects.requireNonNull(iteration.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore();
    }

    private static double median(@Nullable List<IterationResult> iterations, ToDoubleFunction<IterationResult> figure) {
        double[] sorted = Objects.requireNonNull(iterations).stream()
                .mapToDouble(figure)
                .sorted()
                .toArray();
        return sorted[sorted.length / 2];
    }
}
