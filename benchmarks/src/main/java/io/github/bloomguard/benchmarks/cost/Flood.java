package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Engine;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Setup;
import io.github.bloomguard.benchmarks.measure.Markdown;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.util.ArrayList;
import java.util.List;

/** Clients that ask one table for absent keys as fast as they are answered. */
final class Flood {
    private Flood() {}

    static void run() throws Exception {
        try (Stage stage = new Stage()) {
            List<Side> sides = stage.sides(Setup.compared(), Tables.ONE, 1, stage.port());
            // With few clients the compiler's threads get their share of the machine.
            stage.rounds.warm(Load.floods(sides, 1), Tuning.warmUp(4));
            Markdown.header(
                    2,
                    "set-up",
                    "table",
                    "clients",
                    "requests/s",
                    "over unguarded",
                    Tally.COUNTS,
                    "CPU, % of a core",
                    "over unguarded",
                    "CPU a request, µs",
                    "over unguarded");
            for (Activity activity : Activity.chosen()) {
                for (int clients : Tuning.numbers("clients", "32")) {
                    List<Load> loads = new ArrayList<>();
                    for (Load flood : Load.floods(sides, clients)) {
                        loads.add(activity.around(stage, flood));
                    }
                    print(stage.rounds.alternate(loads, Tuning.measured(4)), activity, clients);
                }
            }
        }
    }

    private static void print(List<Tally> tallies, Activity activity, int clients) {
        Engine engine = Engines.chosen();
        Tally unguarded = tallies.get(0);
        for (Tally tally : tallies) {
            double speed = tally.callsPerSecond() / unguarded.callsPerSecond();
            Markdown.row(
                    tally.setup().label(),
                    Tuning.word(activity),
                    Integer.toString(clients),
                    Markdown.number(tally.callsPerSecond(), 0),
                    tally.ifGuarded(
                            activity == Activity.BUSY && engine.isPostgres()
                                    ? Markdown.atLeast(speed, 1)
                                    : Markdown.number(speed, 2)),
                    tally.counts(),
                    Markdown.number(tally.percentOfCore(), 1),
                    tally.ifGuarded(
                            Markdown.atMost(tally.percentOfCore() / unguarded.percentOfCore(), engine.floodTarget())),
                    Markdown.number(tally.cpuMicrosPerCall(), 2),
                    tally.ifGuarded(Markdown.number(tally.cpuMicrosPerCall() / unguarded.cpuMicrosPerCall(), 3)));
        }
    }
}
