package io.github.bloomguard.benchmarks.plugin;

import io.github.bloomguard.benchmarks.measure.Duel;
import io.github.bloomguard.benchmarks.measure.Samples;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Times calls with and without the JDBC plugin, and prints the table as Markdown. All is done in this JVM, so a profiler
 * that is started with it sees the calls. The system property {@code plugin.rows} lists the sizes of the guarded table,
 * and {@code plugin.time} multiplies all durations.
 */
public final class PluginCost {
    private static final List<Integer> SIZES = Arrays.stream(
                    System.getProperty("plugin.rows", "1000,1000000").split(","))
            .map(Integer::valueOf)
            .toList();
    private static final double TIME = Double.parseDouble(System.getProperty("plugin.time", "1"));
    private static final int FIRST_JIT_SECONDS = 30;
    private static final int LATER_JIT_SECONDS = 6;
    private static final int LEAD_IN_SECONDS = 1;

    private PluginCost() {}

    public static List<String> cases() {
        return Arrays.stream(Case.values()).map(Case::label).toList();
    }

    public static void run(List<String> labels) throws SQLException, InterruptedException {
        System.out.println("Medians over pairs of alternating rounds on one thread. 2x is twice the unguarded speed.");
        System.out.println("| case | products | unguarded ns | guarded ns | result | 95% interval | target |");
        System.out.println("|---|--:|--:|--:|--:|--:|---|");
        boolean first = true;
        for (int products : SIZES) {
            try (Stage stage = new Stage(products)) {
                Map<Case, Duel> duels = new EnumMap<>(Case.class);
                for (Case each : Case.values()) {
                    if (labels.contains(each.label()) && (first || each.sized)) {
                        duels.put(each, each.prepare(stage));
                    }
                }
                compile(List.copyOf(duels.values()), seconds(first ? FIRST_JIT_SECONDS : LATER_JIT_SECONDS));
                for (Map.Entry<Case, Duel> duel : duels.entrySet()) {
                    measure(duel.getKey(), duel.getValue(), products);
                }
            }
            first = false;
        }
    }

    /** The cases take short turns, so that the code is compiled for all of them and favours none. */
    private static void compile(List<Duel> duels, Duration duration) throws SQLException {
        long end = System.nanoTime() + duration.toNanos();
        while (!duels.isEmpty() && System.nanoTime() - end < 0) {
            for (Duel duel : duels) {
                duel.run(Duration.ZERO);
            }
        }
    }

    private static void measure(Case timed, Duel duel, int products) throws SQLException {
        Target target = timed.target;
        duel.run(seconds(LEAD_IN_SECONDS));
        List<Duel.Pair> pairs = duel.measure(seconds(target.seconds));
        Samples figures = Samples.of(pairs, target::figure);
        System.out.printf(
                Locale.ROOT,
                "| %s | %,d | %,.0f | %,.0f | %s | %s to %s | %s |%n",
                timed.label(),
                products,
                Samples.of(pairs, Duel.Pair::unguarded).median(),
                Samples.of(pairs, Duel.Pair::guarded).median(),
                target.format(figures.median()),
                target.format(figures.low()),
                target.format(figures.high()),
                target.verdict(figures.median()));
    }

    private static Duration seconds(int seconds) {
        return Duration.ofMillis(Math.round(1_000 * TIME * seconds));
    }
}
