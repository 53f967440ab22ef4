package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Setup;
import io.github.bloomguard.benchmarks.measure.Markdown;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.util.ArrayList;
import java.util.List;

/**
 * The server's time at an offered rate of absent lookups, guarded over unguarded. The rate is that of all instances and
 * tables together.
 *
 * <p>At a light rate much of a guard's cost is upkeep, the rarest of which comes once a minute. So all sides take that
 * load at once, for a whole minute. At higher rates they take turns.
 *
 * <p>The side with {@code max-staleness} starts when the others have ended, because its syncs go on between its turns.
 */
final class Rates {
    private static final int LIGHT_RATE = 100;
    private static final int UPKEEP_SECONDS = 60;
    private static final int STALE_SECONDS = 5;
    private static final double TARGET = 2;

    /** So few that a thread is seldom still waiting when its next lookup falls due. */
    private static final int LOOKUPS_A_THREAD = 50;

    private static final int FEWEST_THREADS = 8;

    private Rates() {}

    static void run() throws Exception {
        Markdown.header(
                1,
                "set-up",
                "tables",
                "instances",
                "offered/s",
                "achieved/s",
                Tally.COUNTS,
                "journals a sync",
                "median, ms",
                "CPU, % of a core",
                "CPU a lookup, µs",
                "over unguarded");
        for (int instances : Tuning.numbers("instances", "1,10")) {
            for (int tables : Tuning.numbers("tables", "1,50")) {
                try (Stage stage = new Stage()) {
                    measure(stage, new Tables(tables, 0), instances);
                }
            }
        }
    }

    private static void measure(Stage stage, Tables tables, int instances) throws Exception {
        List<Integer> rates = Tuning.numbers("rates", "100,1000,10000");
        List<Setup> first =
                Setup.compared().stream().filter(setup -> setup != Setup.STALE).toList();
        List<Side> sides = start(stage, first, tables, instances);
        List<Tally> unguarded = new ArrayList<>();
        for (int rate : rates) {
            List<Tally> tallies = offer(stage, sides, rate, UPKEEP_SECONDS);
            unguarded.add(tallies.get(0));
            tallies.forEach(tally -> print(tally, tallies.get(0), instances, rate));
        }
        if (Setup.guarded().contains(Setup.STALE)) {
            sides.forEach(Side::close);
            List<Side> stale = start(stage, List.of(Setup.STALE), tables, instances);
            for (int index = 0; index < rates.size(); index++) {
                int rate = rates.get(index);
                print(offer(stage, stale, rate, STALE_SECONDS).get(0), unguarded.get(index), instances, rate);
            }
        }
    }

    private static List<Side> start(Stage stage, List<Setup> setups, Tables tables, int instances) throws Exception {
        List<Side> sides = stage.sides(setups, tables, instances, stage.port());
        stage.rounds.warm(Load.floods(sides, FEWEST_THREADS), Tuning.warmUp(3));
        return sides;
    }

    private static List<Tally> offer(Stage stage, List<Side> sides, int rate, int secondsIfLight) throws Exception {
        int threads = Math.max(FEWEST_THREADS, rate / LOOKUPS_A_THREAD);
        List<Load> loads = sides.stream()
                .map(side -> new Load(side, threads, Client.arriving((double) rate / threads, side::lookUp)))
                .toList();
        return rate <= LIGHT_RATE
                ? stage.rounds.together(loads, Tuning.measured(secondsIfLight))
                : stage.rounds.alternate(loads, Tuning.measured(2));
    }

    /** Sides are compared per lookup, since random arrivals differ in number and a side may fall behind. */
    private static void print(Tally tally, Tally unguarded, int instances, int rate) {
        Markdown.row(
                tally.setup().label(),
                Integer.toString(tally.load.side().tables.count()),
                Integer.toString(instances),
                Markdown.number(rate, 0),
                Markdown.number(tally.callsPerSecond(), 0),
                tally.counts(),
                Markdown.number(tally.journalsPerSync(), 1),
                Markdown.number(tally.millis().median(), 3),
                Markdown.number(tally.percentOfCore(), 2),
                Markdown.number(tally.cpuMicrosPerCall(), 1),
                tally.ifGuarded(Markdown.atMost(tally.cpuMicrosPerCall() / unguarded.cpuMicrosPerCall(), TARGET)));
    }
}
