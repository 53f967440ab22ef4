package io.github.bloomguard.benchmarks.load;

import io.github.bloomguard.benchmarks.load.Shop.WarmUp;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The load runs, printed as Markdown. For a quick look, lower the system properties {@code load.products}, {@code
 * load.seconds}, {@code load.lead-in-seconds} and {@code load.jit-seconds}.
 */
public final class Load {
    private static final int PRODUCTS = Integer.getInteger("load.products", 1_000_000);

    private Load() {}

    /** Compares the defences, on a quiet table and a busy one. */
    public static void defences() throws Exception {
        try (Database database = new Database();
                Shop shop = new Shop(database.url(), PRODUCTS)) {
            database.settle();
            Trial trial = new Trial(shop, database, PRODUCTS);
            List<Scenario> floods = new ArrayList<>();
            for (Defence defence : Defence.values()) {
                floods.add(Scenario.flood(defence, false));
                floods.add(Scenario.flood(defence, true));
            }
            trial.compile(floods);

            describeTraffic();
            print("%,d products. A busy table gets %d outside inserts a second.", PRODUCTS, Traffic.INSERTS_A_SECOND);
            headings("table | defence | " + Figures.HEADINGS);
            Comparison quiet = compare(trial, false);
            Comparison busy = compare(trial, true);
            // Last, because the cache's statistics remember a flood of nulls for longer than a row's lead-in.
            row(trial, Scenario.flood(Defence.NULLS, false));
            row(trial, Scenario.flood(Defence.NULLS, true));
            targets(quiet, busy);
        }
    }

    /** Compares the guard on a quiet table of the usual size and on one ten times as large. */
    public static void growth() throws Exception {
        Scenario scenario = Scenario.flood(Defence.GUARD, false);
        List<WarmUp> warmUps = new ArrayList<>();
        describeTraffic();
        headings("products | " + Figures.HEADINGS);
        for (int products : List.of(PRODUCTS, 10 * PRODUCTS)) {
            try (Database database = new Database()) {
                // The first start fills the table, and its scan would pay for the new rows' hint bits.
                new Shop(database.url(), products).close();
                database.settle();
                try (Shop shop = new Shop(database.url(), products)) {
                    warmUps.add(shop.warmUp("product-sku"));
                    warmUps.add(shop.warmUp("product-id"));
                    Trial trial = new Trial(shop, database, products);
                    trial.compile(List.of(scenario));
                    print("| %,d | %s |", products, trial.measure(scenario).cells());
                }
            }
        }
        headings("guard | keys | warm-up | for each million keys | size");
        for (WarmUp warmUp : warmUps) {
            print(
                    "| %s | %,d | %,d ms | %,d ms | %.1f MB |",
                    warmUp.guard(),
                    warmUp.keys(),
                    warmUp.millis(),
                    warmUp.millis() * 1_000_000 / warmUp.keys(),
                    (double) warmUp.bytes() / 1e6);
        }
    }

    private record Comparison(Figures noFlood, Figures noDefence, Figures guard) {}

    private static Comparison compare(Trial trial, boolean busy) throws Exception {
        Figures noFlood = row(trial, Scenario.noFlood(busy));
        Figures noDefence = row(trial, Scenario.flood(Defence.NONE, busy));
        return new Comparison(noFlood, noDefence, row(trial, Scenario.flood(Defence.GUARD, busy)));
    }

    private static Figures row(Trial trial, Scenario scenario) throws Exception {
        Figures figures = trial.measure(scenario);
        print("| %s | %s | %s |", scenario.busy() ? "busy" : "quiet", scenario.label(), figures.cells());
        return figures;
    }

    private static void targets(Comparison quiet, Comparison busy) {
        Figures guard = quiet.guard();
        Figures noDefence = quiet.noDefence();
        print("%nTargets for the guard:%n");
        fall("queries on the table", 99.9, noDefence.tableQueriesPerThousand(), guard.tableQueriesPerThousand());
        fall("pool borrows", 99.9, noDefence.borrowsPerThousand(), guard.borrowsPerThousand());
        fall("statements", 97, noDefence.statementsPerThousand(), guard.statementsPerThousand());
        print("  That leaves %d statements a second.", guard.statements() / guard.seconds());
        hitRate("quiet", quiet);
        hitRate("busy", busy);
    }

    private static void fall(String what, double target, double from, double to) {
        double fall = 100 * (1 - to / from);
        print(
                "- Quiet table: the flood's %s fall by %.1f%% or more. %s: %.3f%%.",
                what, target, met(fall >= target), fall);
    }

    private static void hitRate(String table, Comparison comparison) {
        double points =
                100 * (comparison.guard().hitRate() - comparison.noFlood().hitRate());
        print(
                "- The shoppers' hit rate on a %s table stays within 1 point of no flood. %s: %+.2f points.",
                table, met(Math.abs(points) <= 1), points);
    }

    private static String met(boolean met) {
        return met ? "Met" : "MISSED";
    }

    private static void describeTraffic() {
        print(
                "%d shoppers a second, a flood on %d connections, %d s a row, %d cores for client, shop and database.",
                Traffic.SHOPPERS_A_SECOND,
                Traffic.FLOOD_LINES,
                Trial.SECONDS,
                Runtime.getRuntime().availableProcessors());
        print("Counts are per 1,000 flood requests, without the shoppers' own. Statements include BEGIN and COMMIT.");
        print("CPU is the share of one core.");
    }

    private static void headings(String headings) {
        print("%n| %s |%n|%s|", headings, headings.replaceAll("[^|]+", "---"));
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
