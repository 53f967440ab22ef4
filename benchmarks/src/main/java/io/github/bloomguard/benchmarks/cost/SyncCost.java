package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Setup;
import io.github.bloomguard.benchmarks.measure.Markdown;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/**
 * The server's time for one sync, in prepared lookups of a plain table in autocommit.
 *
 * <p>Without leases one client has syncs sent back to back. In the other set-ups the guard sends them at its own pace, and
 * any statement costs more after a pause. So there the prepared lookups are sent at that pace too.
 */
final class SyncCost {
    /** Enough lookups to keep a lease in use, and enough commits for one to fall between any two paced syncs. */
    private static final int STEADY_RATE = 1_000;

    private enum Case {
        PLAIN("plain", 1, 0, 4),
        PARTITIONS("100 partitions", 1, 100, 8),
        IDLE_GUARDS("50 idle guards beside it", 51, 0, 8);

        final String label;
        final int tables;
        final int partitions;
        final int target;

        Case(String label, int tables, int partitions, int target) {
            this.label = label;
            this.tables = tables;
            this.partitions = partitions;
            this.target = target;
        }
    }

    /** What commits to another table between two syncs. A sync has less to do if nothing has. */
    private enum Commits {
        NONE,
        SOME
    }

    private final Stage stage;
    private final Setup setup;
    private final boolean paced;
    private final Side unguarded;

    private SyncCost(Stage stage, Setup setup) throws SQLException {
        this.stage = stage;
        this.setup = setup;
        paced = setup != Setup.NO_LEASES;
        unguarded = stage.side(Setup.UNGUARDED, Tables.ONE, 0, stage.port());
    }

    static void run() throws Exception {
        Markdown.header(
                3,
                "set-up",
                "table",
                "other commits",
                Tally.COUNTS,
                "journals a sync",
                "sync, µs",
                "prepared lookups/s",
                "lookup, µs",
                "sync / lookup");
        for (Setup setup : Setup.guarded()) {
            try (Stage stage = new Stage()) {
                SyncCost cost = new SyncCost(stage, setup);
                for (Case each : Tuning.choice("cases", List.of(Case.values()))) {
                    cost.measure(each);
                }
            }
        }
    }

    private void measure(Case each) throws Exception {
        try (Side side = stage.side(setup, new Tables(each.tables, each.partitions), 1, stage.port())) {
            for (Commits commits : Tuning.choice("commits", List.of(Commits.values()))) {
                Load syncs = load(side, () -> side.lookUp(0), STEADY_RATE, commits);
                double pace = stage.rounds
                        .together(List.of(syncs), Tuning.warmUp(1))
                        .get(0)
                        .syncsPerSecond();
                if (pace == 0) {
                    throw new IllegalStateException("The server counted no sync. Raise cost.warm-up.");
                }
                Load lookups = load(unguarded, preparedLookup(), pace, commits);
                stage.rounds.warm(List.of(lookups), Tuning.warmUp(0.5));
                List<Tally> tallies = stage.rounds.alternate(List.of(lookups, syncs), Tuning.measured(1.5));
                print(each, commits, tallies.get(0), tallies.get(1));
            }
        }
    }

    private Load load(Side side, Client.Call lookup, double rateIfPaced, Commits commits) throws SQLException {
        Client.Call commit =
                commits == Commits.SOME ? stage.outsideWriter(side, "INSERT INTO note VALUES ('A note')") : () -> {};
        if (paced) {
            return new Load(side, 1, Client.steady(rateIfPaced, lookup)).with(Client.background(STEADY_RATE, commit));
        }
        return new Load(side, 1, Client.flooding(() -> {
            commit.make();
            lookup.make();
        }));
    }

    private Client.Call preparedLookup() throws SQLException {
        PreparedStatement query = stage.prepare(unguarded, Tables.lookup(0));
        Client.Call lookup = () -> {
            query.setString(1, unguarded.tables.absentKey());
            query.executeQuery().close();
        };
        for (int run = 0; run < Instance.RUNS_TO_PREPARE; run++) {
            lookup.make();
        }
        return lookup;
    }

    private void print(Case each, Commits commits, Tally lookups, Tally syncs) {
        Markdown.row(
                setup.label(),
                each.label,
                Tuning.word(commits),
                syncs.counts(),
                Markdown.number(syncs.journalsPerSync(), 1),
                Markdown.number(syncs.cpuMicrosPerSync(), 1),
                Markdown.number(lookups.callsPerSecond(), 0),
                Markdown.number(lookups.cpuMicrosPerCall(), 1),
                Markdown.atMost(syncs.cpuMicrosPerSync() / lookups.cpuMicrosPerCall(), each.target));
    }
}
