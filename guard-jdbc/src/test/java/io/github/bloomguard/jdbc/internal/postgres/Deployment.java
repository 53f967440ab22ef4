package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.GuardAssertions;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Instances of an application that guard {@code product.sku}, under a flood of absent keys. */
final class Deployment implements AutoCloseable {
    static final int DEFAULT_LEASE_MS = 10;

    private final TestDatabase database;
    private final List<Guard> guards = new ArrayList<>();

    Deployment(String url, int instances) throws InterruptedException {
        database = new TestDatabase(url);
        for (int i = 0; i < instances; i++) {
            JdbcGuards instance = database.closeLater(JdbcGuards.open(database.pool(), InitializeSchema.NEVER));
            guards.add(TestDatabase.warm(instance, "product", "sku"));
        }
        database.closeLater(new Flood(guards));
    }

    static String script() throws IOException {
        try (InputStream script =
                Deployment.class.getResourceAsStream("/db/bloom-guard/postgresql/beforeMigrate__bloom_guard.sql")) {
            return new String(script.readAllBytes(), UTF_8);
        }
    }

    /** Creates the watched table, with the one key {@code old}. */
    static void createProducts(String url, String script, int leaseMs) throws SQLException {
        execute(
                url,
                script,
                "CREATE TABLE product (sku text PRIMARY KEY)",
                insert("old"),
                "SELECT bloom_guard.watch('product', 'sku', lease_ms => " + leaseMs + ")");
    }

    static String insert(String key) {
        return "INSERT INTO product VALUES ('" + key + "')";
    }

    /** Uses a new connection, which no earlier fault has touched. */
    static void execute(String url, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            TestDatabase.execute(connection, statements);
        }
    }

    static List<String> column(String url, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            return column(connection, query);
        }
    }

    static List<String> column(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    List<Guard> guards() {
        return guards;
    }

    /** Asks all instances at the same time, so that none gains time from another's round trip. */
    List<Verdict> verdicts(String key) {
        return guards.parallelStream().map(guard -> check(guard, key)).toList();
    }

    /** Only a granted lease lets a guard answer an open transaction. */
    void awaitLeases() {
        // An open transaction only asks for a lease, which is over by the time of a later poll.
        soon().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .until(() -> guards.stream()
                                .filter(guard -> endsLookups(guard, Transaction.OPEN))
                                .count()
                        == guards.size());
    }

    /** Waits until every instance ends lookups of absent keys. */
    void awaitEnforcing() {
        soon().until(() -> guards.stream().allMatch(guard -> endsLookups(guard, Transaction.NONE)));
    }

    void awaitLettingThrough() {
        soon().until(() -> guards.stream().noneMatch(guard -> endsLookups(guard, Transaction.NONE)));
    }

    /** No instance calls these keys absent, from now until it has them in a filter that it trusts. */
    void assertNeverAbsent(Object... keys) {
        guards.parallelStream().forEach(guard -> GuardAssertions.assertNeverAbsent(guard, keys));
    }

    @Override
    public void close() throws Exception {
        database.close();
    }

    /** Tries several keys, since the filter may mistake any one for present. */
    private static boolean endsLookups(Guard guard, Transaction transaction) {
        List<String> keys = IntStream.range(0, 5).mapToObj(i -> "never-" + i).toList();
        return guard.checkAll(keys, () -> transaction).contains(Verdict.ABSENT);
    }
}
