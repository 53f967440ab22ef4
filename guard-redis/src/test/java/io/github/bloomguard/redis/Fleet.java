package io.github.bloomguard.redis;

import static io.github.bloomguard.Caller.OUTSIDE_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.servers.PostgresServer;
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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Instances that guard {@code product.id} of one database, which starts with the rows 1 to {@code rows}. */
final class Fleet implements AutoCloseable {
    final String url;
    final List<Guard> guards = new CopyOnWriteArrayList<>();

    private final AbstractRedisClient client;
    private final Deque<JdbcGuards> instances = new ArrayDeque<>();
    private final HikariDataSource pool = new HikariDataSource();

    Fleet(AbstractRedisClient client, int rows) throws SQLException {
        this(PostgresServer.shared().createDatabase(), client);
        execute("CREATE TABLE product (id bigint)");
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
        JdbcGuards instance = JdbcGuards.open(pool, InitializeSchema.ALWAYS);
        instances.push(instance);
        Guard guard = instance.guard(
                "product.id",
                instance.resolve("product", List.of("id")),
                settings.withStore(new RedisStore(() -> client)));
        guards.add(guard);
        return guard;
    }

    void insert(long first, long last) throws SQLException {
        execute("INSERT INTO product SELECT generate_series(" + first + ", " + last + ")");
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Waits until every instance ends lookups and has every row. None may call a row absent meanwhile. */
    void assertRight() throws SQLException {
        List<Long> rows = rows();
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

    /** Of a large table, an even sample of about 10,000. */
    private List<Long> rows() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT id FROM product WHERE id % (SELECT count(*) / 10000 + 1 FROM product) = 0")) {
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
