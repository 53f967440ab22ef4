package io.github.bloomguard.benchmarks.load;

import java.util.List;
import java.util.Locale;

/**
 * What one scenario measured.
 *
 * @param tableQueries the shop's queries on the table, less one for each cache miss of a shopper
 * @param statements all the shop's statements, with BEGIN and COMMIT and those of the guards and the pool, less three
 *     for each such miss
 * @param borrows the connections taken from the shop's pool, less one for each such miss
 * @param cpu the share of one core that the database used, for whatever purpose
 */
record Figures(
        int seconds,
        long floodRequests,
        long tableQueries,
        long statements,
        long borrows,
        double cpu,
        double hitRate,
        long p99Nanos) {

    static final String HEADINGS = "flood requests/s | table queries per 1,000 | all statements per 1,000"
            + " | pool borrows per 1,000 | database CPU | shoppers' hit rate | shoppers' p99";

    static long p99(List<Long> nanos) {
        return nanos.stream().sorted().toList().get(nanos.size() * 99 / 100);
    }

    double tableQueriesPerThousand() {
        return 1000.0 * (double) tableQueries / (double) floodRequests;
    }

    double statementsPerThousand() {
        return 1000.0 * (double) statements / (double) floodRequests;
    }

    double borrowsPerThousand() {
        return 1000.0 * (double) borrows / (double) floodRequests;
    }

    String cells() {
        String flood = floodRequests == 0
                ? "0 | - | - | -"
                : String.format(
                        Locale.ROOT,
                        "%,d | %,.2f | %,.1f | %,.2f",
                        floodRequests / seconds,
                        tableQueriesPerThousand(),
                        statementsPerThousand(),
                        borrowsPerThousand());
        return String.format(
                Locale.ROOT,
                "%s | %.1f%% | %.1f%% | %.1f ms",
                flood,
                100 * cpu,
                100 * hitRate,
                (double) p99Nanos / 1e6);
    }
}
