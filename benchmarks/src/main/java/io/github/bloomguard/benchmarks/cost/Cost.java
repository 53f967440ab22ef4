package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.hooks.WriterCost;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Measures each target beside the same load unguarded, and prints the tables as Markdown. It needs Linux.
 *
 * <p>System properties shorten or narrow a run. Lists have commas, and by default hold all that is shown here.
 *
 * <pre>
 * all parts       cost.database      postgres, or else mysql: the MariaDB on the PATH, or the server in MYSQL_BIN
 *                 cost.seconds       measured, for each side in each cell
 *                 cost.warm-up       seconds for each side
 *                 cost.setups        leases,no-leases,stale
 *                 cost.staleness-ms  100
 * sync            cost.cases         plain,partitions,idle-guards
 *                 cost.commits       none,some
 * rates           cost.rates         100,1000,10000
 *                 cost.tables        1,50
 *                 cost.instances     1,10
 * flood, latency  cost.activity      quiet,busy
 *                 cost.clients       32 for flood, and 1,8 for latency
 * latency         cost.delays        0,5
 * inserts         cost.writes        insert,unflushed-insert,update
 *                 cost.watches       narrow,wide
 * </pre>
 *
 * <p>The parts {@code sync} and {@code latency}, the set-up {@code leases} and the watch {@code narrow} are for PostgreSQL only.
 */
public final class Cost {
    private static final List<Part> PARTS = List.of(
            new Part("sync", true, SyncCost::run),
            new Part("rates", false, Rates::run),
            new Part("flood", false, Flood::run),
            new Part("latency", true, Latency::run),
            new Part("inserts", false, WriterCost::singleRows));

    private Cost() {}

    private interface Body {
        void run() throws Exception;
    }

    private record Part(String name, boolean needsPostgres, Body body) {}

    public static List<String> parts() {
        return PARTS.stream()
                .filter(part -> Engines.chosen().isPostgres() || !part.needsPostgres())
                .map(Part::name)
                .toList();
    }

    public static void run(List<String> names) throws Exception {
        for (Part part : PARTS) {
            if (names.contains(part.name())) {
                long start = System.nanoTime();
                part.body().run();
                System.out.printf(
                        "%n`cost %s` took %d s.%n",
                        part.name(), TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
            }
        }
    }
}
