package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.IMetricsTracker;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.internal.FilterGuard;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.KeyColumns;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** A pool with the plugin around it and a guard on {@code product.sku}. It counts borrows as the pool reports them. */
final class Application {
    final HikariDataSource pool;
    final JdbcGuards guards;
    final FilterGuard guard;
    final DataSource dataSource;
    private final List<Guard> all = new ArrayList<>();
    private final AtomicInteger borrows = new AtomicInteger();

    Application(TestDatabase owner, HikariDataSource pool) throws InterruptedException {
        this.pool = pool;
        pool.setMetricsTrackerFactory((name, statistics) -> new IMetricsTracker() {
            @Override
            public void recordConnectionAcquiredNanos(long nanos) {
                borrows.incrementAndGet();
            }
        });
        this.guards = owner.instance(pool);
        this.guard = (FilterGuard) guard(guards.resolve("product", List.of("sku")));
        this.dataSource = guards.dataSource();
        if (owner.url().startsWith("jdbc:postgresql:")) {
            PostgresServer.shared().allowLeases(owner.url());
        }
    }

    /** Its filter is so wide that no key of a test passes it by chance. */
    Guard guard(KeyColumns key) throws InterruptedException {
        Guard started = guards.guard(key.toString(), key, GuardSettings.DEFAULTS.withFalsePositiveRate(1e-9));
        assertThat(started.awaitReady(Duration.ofSeconds(30))).isTrue();
        all.add(started);
        return started;
    }

    /** On MySQL, installing hooks makes the earlier guards doubt their own. */
    void rebuildAll() {
        for (Guard each : all) {
            soon().ignoreExceptions().untilAsserted(() -> each.rebuild().get());
        }
    }

    Connection connect() throws SQLException {
        return dataSource.getConnection();
    }

    Connection begin(int isolation) throws SQLException {
        Connection connection = connect();
        connection.setTransactionIsolation(isolation);
        connection.setAutoCommit(false);
        return connection;
    }

    int borrows() {
        return borrows.get();
    }

    long counted(Verdict verdict) {
        return guard.status().lookups().get(verdict);
    }

    /** Repeats some work until it needs no connection. A text must be parsed, and have run once, before it is answered. */
    void repeatUntilAnswered(Callable<?> work) {
        soon().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
            int before = borrows();
            work.call();
            return borrows() == before;
        });
    }

    void learn(String sql, Object... arguments) {
        repeatUntilAnswered(() -> query(dataSource, sql, arguments));
    }

    /** Returns once every text that has been sent is parsed, since they are parsed in order. */
    void awaitParser() {
        learn(FIND + " -- " + UUID.randomUUID(), "absent");
    }

    /** Returns at a moment when a lookup in an open transaction could be answered. */
    void awaitLease() {
        soon().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .until(() -> guard.judge("absent", () -> Transaction.OPEN, null) == Verdict.ABSENT);
    }
}
