package io.github.bloomguard.redis.internal;

import static io.github.bloomguard.Caller.OUTSIDE_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.redis.RedisStore;
import io.github.bloomguard.servers.PostgresServer;
import io.github.bloomguard.spi.FilterStore;
import io.lettuce.core.AbstractRedisClient;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Instances that guard {@code product.id} of one database, which starts with the rows 1 to {@code rows}. */
final class Fleet implements AutoCloseable {
    final String url;
    final List<Guard> guards = new CopyOnWriteArrayList<>();
    final AtomicInteger scans = new AtomicInteger();
    volatile Callable<?> afterScan = () -> null;

    private final AbstractRedisClient client;
    private final Deque<JdbcGuards> instances = new ArrayDeque<>();
    private final HikariDataSource pool = new HikariDataSource();

    Fleet(AbstractRedisClient client, int rows) throws SQLException {
        this(PostgresServer.shared().createDatabase(), client, rows);
    }

    Fleet(String url, AbstractRedisClient client, int rows) throws SQLException {
        this(url, client);
        execute("CREATE TABLE product (id bigint) WITH (autovacuum_enabled = false)");
        insert(1, rows);
        execute("ANALYZE product");
    }

    Fleet(String url, AbstractRedisClient client) {
        this.url = url;
        this.client = client;
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(1);
    }

    static ConditionFactory soon() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread();
    }

    static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    /** Tries several keys, since the filter may mistake any one for present. */
    static boolean endsLookups(Guard guard) {
        return guard.checkAll(range(-5, -1), OUTSIDE_TRANSACTION).contains(Verdict.ABSENT);
    }

    /** Starts an instance, and waits until it ends lookups. */
    Guard join() {
        return join(GuardSettings.DEFAULTS);
    }

    Guard join(GuardSettings settings) {
        Guard guard = start(settings);
        soon().untilAsserted(
                        () -> assertThat(endsLookups(guard) && guard.status().lastRebuild() != null)
                                .as("%s", guard.status())
                                .isTrue());
        return guard;
    }

    Guard start(GuardSettings settings) {
        Guard guard = start("product", "id", settings);
        guards.add(guard);
        return guard;
    }

    /** Every guard has the same name. */
    Guard start(String table, String column, GuardSettings settings) {
        JdbcGuards instance = JdbcGuards.open(pool, InitializeSchema.ALWAYS);
        instances.push(instance);
        FilterStore store = new RedisStore(() -> client);
        return instance.guard("product", instance.resolve(table, List.of(column)), settings.withStore((FilterStore)
                guard -> store.open(guard.withSource(new WatchedScans(guard.source(), () -> {
                    scans.incrementAndGet();
                    return afterScan.call();
                })))));
    }

    /** Falsifies the table's statistics, to get a filter of many shards without the rows. A million rows fill 1.5. */
    void pretendRows(long rows) throws SQLException {
        execute(
                PostgresServer.shared().adminUrl(url),
                "UPDATE pg_class SET reltuples = " + rows + " WHERE relname = 'product'");
    }

    /** Returns a number above those of all transactions so far. */
    long nextTransaction() throws SQLException {
        return numbers("SELECT pg_current_xact_id()::text::bigint").get(0);
    }

    void insert(long first, long last) throws SQLException {
        execute("INSERT INTO product SELECT generate_series(" + first + ", " + last + ")");
    }

    void execute(String sql) throws SQLException {
        execute(url, sql);
    }

    private static void execute(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Waits until every instance ends lookups and has every row. None may call a row absent meanwhile. */
    void assertRight() throws SQLException {
        // Of a large table, an even sample.
        List<Long> rows = numbers("SELECT id FROM product WHERE id % (SELECT count(*) / 4000 + 1 FROM product) = 0");
        for (Guard guard : guards) {
            soon().until(() -> {
                List<Verdict> verdicts = guard.checkAll(rows, OUTSIDE_TRANSACTION);
                if (verdicts.contains(Verdict.ABSENT)) {
                    throw new AssertionError(
                            Collections.frequency(verdicts, Verdict.ABSENT) + " rows are called absent");
                }
                return verdicts.stream().allMatch(Verdict.MAYBE_PRESENT::equals) && endsLookups(guard);
            });
        }
    }

    List<Long> numbers(String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<Long> ids = new ArrayList<>();
            while (result.next()) {
                ids.add(result.getLong(1));
            }
            return ids;
        }
    }

    void stopAll() {
        instances.forEach(JdbcGuards::close);
        guards.clear();
    }

    @Override
    public void close() {
        stopAll();
        pool.close();
    }
}
