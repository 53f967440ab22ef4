package io.github.bloomguard.benchmarks.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bloomguard.benchmarks.database.Server;
import io.github.bloomguard.benchmarks.database.Sql;
import io.github.bloomguard.benchmarks.measure.Markdown;
import io.github.bloomguard.benchmarks.measure.Samples;
import io.github.bloomguard.benchmarks.measure.Tuning;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** A COPY into each twin, then an update of all its rows in one statement, in alternating rounds. */
final class BulkWrites {
    private static final int ROUNDS = 3;
    private static final int ROWS = Integer.parseInt(Tuning.text("bulk-rows", "1000000"));

    private record Seconds(double copy, double update) {}

    private record Round(Seconds unwatched, Seconds watched) {}

    private final String url;
    private final String adminUrl;
    private final byte[] rows = IntStream.range(0, ROWS)
            .mapToObj(n -> "SKU-" + (10_000_000 + n) + "\tProduct " + n + "\n")
            .collect(Collectors.joining())
            .getBytes(UTF_8);

    BulkWrites(Server server) {
        url = server.createDatabase();
        adminUrl = server.adminUrl(url);
    }

    void measure() throws SQLException, IOException, InterruptedException {
        Markdown.header(2, "write", "watch", "unwatched, s", "watched, s", "time over unwatched", "range");
        for (Twins twins : Twins.chosen()) {
            twins.create(url);
            List<Round> rounds = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                if (round % 2 == 0) {
                    rounds.add(new Round(write(twins.unwatched()), write(twins.watched())));
                } else {
                    Seconds first = write(twins.watched());
                    rounds.add(new Round(write(twins.unwatched()), first));
                }
            }
            print("`COPY`", twins, rounds, Seconds::copy);
            print("`UPDATE`", twins, rounds, Seconds::update);
        }
    }

    private Seconds write(String table) throws SQLException, IOException {
        Sql.execute(adminUrl, "SELECT bloom_guard.prune('0')", "TRUNCATE " + table, "VACUUM", "CHECKPOINT");
        try (Connection writer = DriverManager.getConnection(url);
                Statement statement = writer.createStatement()) {
            long start = System.nanoTime();
            writer.unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY " + table + " (sku, name) FROM STDIN", new ByteArrayInputStream(rows));
            double copy = Bench.secondsSince(start);
            start = System.nanoTime();
            statement.execute("UPDATE " + table + " SET name = 'Renamed'");
            double update = Bench.secondsSince(start);
            statement.execute("TRUNCATE " + table);
            return new Seconds(copy, update);
        }
    }

    private static void print(String write, Twins twins, List<Round> rounds, ToDoubleFunction<Seconds> figure) {
        ToDoubleFunction<Round> unwatched = round -> figure.applyAsDouble(round.unwatched());
        ToDoubleFunction<Round> watched = round -> figure.applyAsDouble(round.watched());
        Samples ratios = Samples.of(rounds, round -> watched.applyAsDouble(round) / unwatched.applyAsDouble(round));
        Markdown.row(
                write + " of " + Markdown.number(ROWS, 0) + " rows",
                twins.label(),
                Markdown.number(Samples.of(rounds, unwatched).median(), 2),
                Markdown.number(Samples.of(rounds, watched).median(), 2),
                Markdown.number(ratios.median(), 2),
                Markdown.number(ratios.low(), 2) + " to " + Markdown.number(ratios.high(), 2));
    }
}
