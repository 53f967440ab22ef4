package io.github.bloomguard.benchmarks.hooks;

import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Server;
import io.github.bloomguard.benchmarks.database.Setup;
import io.github.bloomguard.benchmarks.measure.Duel;
import io.github.bloomguard.benchmarks.measure.Markdown;
import io.github.bloomguard.benchmarks.measure.Samples;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Writes of one row to each twin, in autocommit on one connection, while an idle guard follows the journal. */
final class SingleWrites {
    private static final Duration ROUND = Duration.ofMillis(5);

    private enum Write {
        INSERT("insert", true),
        UNFLUSHED_INSERT("insert, commit not flushed", false),
        UPDATE("update of another column", true);

        final String label;
        final boolean flushed;

        Write(String label, boolean flushed) {
            this.label = label;
            this.flushed = flushed;
        }
    }

    private SingleWrites() {}

    static void measure(Server server) throws SQLException, InterruptedException {
        Markdown.header(3, "set-up", "write", "watch", "unwatched/s", "watched/s", "over unwatched", "95% interval");
        for (Setup setup : Setup.guarded()) {
            for (Twins twins : Twins.chosen()) {
                String url = server.createDatabase();
                twins.create(url);
                if (setup == Setup.LEASES) {
                    server.allowLeases(url);
                }
                measure(server, url, setup, twins);
            }
        }
    }

    private static void measure(Server server, String url, Setup setup, Twins twins)
            throws SQLException, InterruptedException {
        try (Bench instance = new Bench(url);
                Connection writer = DriverManager.getConnection(url)) {
            instance.guard(twins.watched(), GuardSettings.DEFAULTS.withMaxStaleness(setup.staleness()));
            for (Write write : Tuning.choice("writes", List.of(Write.values()))) {
                server.flushCommits(writer, write.flushed);
                Duel duel = new Duel(
                        call(writer, write, twins.unwatched()), call(writer, write, twins.watched()), 1, null, ROUND);
                duel.run(Tuning.warmUp(0.2).multipliedBy(2));
                Duration each = Tuning.measured(write == Write.INSERT ? 2 : 1);
                print(setup, write, twins, duel.run(each.multipliedBy(2)));
            }
        }
    }

    private static Duel.Call call(Connection writer, Write write, String table) throws SQLException {
        if (write == Write.UPDATE) {
            PreparedStatement update = writer.prepareStatement("UPDATE " + table + " SET name = ? WHERE id = ?");
            return serial -> {
                update.setString(1, "Renamed " + serial);
                update.setLong(2, 1L + serial % Twins.ROWS);
                return update.executeUpdate();
            };
        }
        PreparedStatement insert = writer.prepareStatement("INSERT INTO " + table + " (sku, name) VALUES (?, ?)");
        return serial -> {
            insert.setString(1, UUID.randomUUID().toString());
            insert.setString(2, "Product " + serial);
            return insert.executeUpdate();
        };
    }

    private static void print(Setup setup, Write write, Twins twins, List<Duel.Pair> pairs) {
        Samples ratios = Samples.of(pairs, pair -> pair.unguarded() / pair.guarded());
        Markdown.row(
                setup.label(),
                write.label,
                twins.label(),
                Markdown.number(1e9 / Samples.of(pairs, Duel.Pair::unguarded).median(), 0),
                Markdown.number(1e9 / Samples.of(pairs, Duel.Pair::guarded).median(), 0),
                write == Write.INSERT
                        ? Markdown.atLeast(ratios.median(), Engines.chosen().insertTarget())
                        : Markdown.number(ratios.median(), 2),
                Markdown.number(ratios.low(), 2) + " to " + Markdown.number(ratios.high(), 2));
    }
}
