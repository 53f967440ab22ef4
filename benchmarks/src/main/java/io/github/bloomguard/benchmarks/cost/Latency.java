package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Setup;
import io.github.bloomguard.benchmarks.measure.Markdown;
import io.github.bloomguard.benchmarks.measure.Samples;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How long an absent lookup takes, when each client calls back to back. It waits for a sync on any table without leases,
 * and on a busy table with them.
 */
final class Latency {
    private Latency() {}

    static void run() throws Exception {
        Markdown.header(
                2,
                "set-up",
                "table",
                "added each way, ms",
                "clients",
                Tally.COUNTS,
                "median, ms",
                "over unguarded",
                "mean, ms",
                "over unguarded");
        for (int delay : Tuning.numbers("delays", "0,5")) {
            try (Stage stage = new Stage();
                    SlowRelay relay = new SlowRelay(stage.port(), Duration.ofMillis(delay))) {
                List<Side> sides =
                        stage.sides(Setup.compared(), Tables.ONE, 1, delay == 0 ? stage.port() : relay.port());
                stage.rounds.warm(Load.floods(sides, 2), Tuning.warmUp(delay == 0 ? 4 : 1));
                measure(stage, sides, delay);
            }
        }
    }

    private static void measure(Stage stage, List<Side> sides, int delay) throws Exception {
        for (Activity activity : Activity.chosen()) {
            for (int clients : Tuning.numbers("clients", "1,8")) {
                List<Load> loads = new ArrayList<>();
                for (Side side : sides) {
                    loads.add(activity.around(stage, new Load(side, clients, Client.timing(side::lookUp))));
                }
                print(stage.rounds.alternate(loads, Tuning.measured(1.5)), activity, delay, clients);
            }
        }
    }

    private static void print(List<Tally> tallies, Activity activity, int delay, int clients) {
        Samples unguarded = tallies.get(0).millis();
        for (Tally tally : tallies) {
            Samples millis = tally.millis();
            Markdown.row(
                    tally.setup().label(),
                    Tuning.word(activity),
                    Integer.toString(delay),
                    Integer.toString(clients),
                    tally.counts(),
                    Markdown.number(millis.median(), 3),
                    tally.ifGuarded(Markdown.atMost(millis.median() / unguarded.median(), 1)),
                    Markdown.number(millis.mean(), 3),
                    tally.ifGuarded(Markdown.atMost(millis.mean() / unguarded.mean(), 1)));
        }
    }
}
