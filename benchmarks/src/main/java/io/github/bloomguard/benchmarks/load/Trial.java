package io.github.bloomguard.benchmarks.load;

import io.github.bloomguard.benchmarks.load.Database.Work;
import io.github.bloomguard.benchmarks.load.Shop.Shoppers;
import io.github.bloomguard.benchmarks.load.Traffic.Sent;
import java.util.List;

/** Warms a running shop up, and measures scenarios on it. */
final class Trial {
    static final int SECONDS = Integer.getInteger("load.seconds", 10);

    private static final int LEAD_IN_SECONDS = Integer.getInteger("load.lead-in-seconds", 2);
    private static final int JIT_SECONDS = Integer.getInteger("load.jit-seconds", 48);
    private static final int JIT_TURN_SECONDS = 2;

    /** BEGIN, the query and COMMIT. */
    private static final int STATEMENTS_A_LOOKUP = 3;

    private final Shop shop;
    private final Database database;
    private final Traffic traffic;

    Trial(Shop shop, Database database, int products) {
        this.shop = shop;
        this.database = database;
        traffic = new Traffic(shop.port(), database, products);
    }

    /** The scenarios take short turns, so that the shop's code is compiled for all of them and favours none. */
    void compile(List<Scenario> scenarios) throws Exception {
        for (int turn = 0; turn < JIT_SECONDS / JIT_TURN_SECONDS; turn++) {
            Scenario scenario = scenarios.get(turn % scenarios.size());
            shop.choose(scenario.defence());
            traffic.send(scenario, JIT_TURN_SECONDS);
        }
    }

    /** No request is in flight while the counters are read, so the shop's and the database's agree exactly. */
    Figures measure(Scenario scenario) throws Exception {
        shop.choose(scenario.defence());
        traffic.fillCache();
        traffic.send(scenario, LEAD_IN_SECONDS);

        Shoppers shoppersBefore = shop.shoppers();
        long borrowsBefore = shop.borrows();
        Work before = database.work();
        long start = System.nanoTime();
        Sent sent = traffic.send(scenario, SECONDS);
        long nanos = System.nanoTime() - start;
        Work after = database.work();
        Shoppers shoppersAfter = shop.shoppers();

        long hits = shoppersAfter.hits() - shoppersBefore.hits();
        long misses = shoppersAfter.misses() - shoppersBefore.misses();
        Figures figures = new Figures(
                SECONDS,
                sent.floodRequests(),
                after.tableQueries() - before.tableQueries() - misses,
                after.statements() - before.statements() - STATEMENTS_A_LOOKUP * misses,
                shop.borrows() - borrowsBefore - misses,
                (double) after.cpu().minus(before.cpu()).toNanos() / (double) nanos,
                (double) hits / (double) (hits + misses),
                Figures.p99(sent.shopperNanos()));
        if (scenario.defence() == Defence.NONE && !countsEveryLookup(figures)) {
            throw new IllegalStateException(
                    "With no defence, each flood request must count as a borrow, BEGIN, a query and COMMIT: "
                            + figures);
        }
        return figures;
    }

    private static boolean countsEveryLookup(Figures figures) {
        return figures.borrows() == figures.floodRequests()
                && figures.tableQueries() == figures.floodRequests()
                && figures.statements() >= STATEMENTS_A_LOOKUP * figures.floodRequests();
    }
}
