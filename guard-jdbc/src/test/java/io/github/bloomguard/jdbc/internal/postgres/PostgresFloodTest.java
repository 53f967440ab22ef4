package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.DEFAULT_LEASE_MS;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.column;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.createProducts;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.execute;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.insert;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PgBouncer;
import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under a flood of absent keys, no instance calls an outside writer's key absent, and none holds the writer up. */
@Timeout(120)
class PostgresFloodTest {
    /** Outlasts a write and its lookups even on a slow machine, so that only the writer's wait keeps them right. */
    private static final int LONG_LEASE_MS = 100;

    private static final int POOLED_SESSIONS = 4;

    /** Left out are the settings that PgBouncer itself restores, and those that each transaction resets. */
    private static final String SESSION_STATE = """
            SELECT name FROM pg_settings WHERE source = 'session' AND name !~ '^transaction_' AND name NOT IN
              ('application_name', 'client_encoding', 'DateStyle', 'TimeZone', 'standard_conforming_strings')
            UNION ALL SELECT statement FROM pg_prepared_statements
            UNION ALL SELECT statement FROM pg_cursors WHERE is_holdable
            UNION ALL SELECT pg_listening_channels()
            UNION ALL SELECT 'an advisory lock' FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
            UNION ALL SELECT 'a temporary schema' WHERE pg_my_temp_schema() <> 0""";

    private final PostgresServer server = PostgresServer.shared();
    private final String url = server.createDatabase();

    @Test
    void writesToABusyTableAreFoundAtOnce() throws Exception {
        createProducts(url, script(), DEFAULT_LEASE_MS);
        try (Deployment deployment = new Deployment(url, 2)) {
            OutsideWriter writer = new OutsideWriter(deployment, url);
            deployment.awaitEnforcing();
            writer.keepBusy(200);

            assertThat(writer.wrongAnswers()).isEmpty();
            assertThat(writer.found()).isGreaterThan(200);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {DEFAULT_LEASE_MS, LONG_LEASE_MS})
    void writesToAQuietTableAreFoundAtOnceThoughLeasesAreHeld(int leaseMs) throws Exception {
        OutsideWriter writer = writeToAQuietTable(script(), leaseMs);

        assertThat(writer.wrongAnswers()).isEmpty();
        assertThat(writer.found()).isGreaterThan(6);
    }

    @Test
    void aWriterThatStaysOpenKeepsLeasesAwayAndIsFoundAtOnce() throws Exception {
        createProducts(url, script(), 1000);
        try (TestDatabase database = new TestDatabase(url)) {
            Connection writer = database.begin(insert("late"));
            Deployment deployment = database.closeLater(new Deployment(url, 2));
            // A caller that can write makes its guard ask for a lease, which this writer is past waiting for.
            for (Guard guard : deployment.guards()) {
                assertThat(guard.check("late", () -> Transaction.OPEN)).isNotEqualTo(Verdict.ABSENT);
            }
            writer.commit();

            assertThat(deployment.verdicts("late")).doesNotContain(Verdict.ABSENT);
            deployment.assertNeverAbsent("late");
        }
    }

    @Test
    void withoutTheWritersWaitTheSameWritesAreCalledAbsent() throws Exception {
        String wait = "PERFORM pg_sleep((lease_ms - waited) / 1000.0);";
        assertThat(script()).containsOnlyOnce(wait);

        OutsideWriter writer = writeToAQuietTable(script().replace(wait, ""), LONG_LEASE_MS);

        assertThat(writer.wrongAnswers()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"read committed", "serializable"})
    void throughPgBouncerWritesAreFoundAtOnceAndNoSessionStateIsLeft(String isolation) throws Exception {
        createProducts(url, script(), LONG_LEASE_MS);
        setDefaultIsolation(isolation);
        try (PgBouncer bouncer =
                PgBouncer.start(server, "default_pool_size=" + POOLED_SESSIONS, "server_round_robin=1")) {
            String pooled = bouncer.url(PostgresServer.database(url), PostgresServer.APP);
            try (Deployment deployment = new Deployment(pooled, 2)) {
                OutsideWriter writer = new OutsideWriter(deployment, pooled);
                writer.interruptLeases(5);
                writer.keepBusy(50);

                assertThat(writer.wrongAnswers()).isEmpty();
                assertThat(writer.found()).isGreaterThan(50);
                assertEverySessionIsClean(pooled, isolation);
            }
        }
    }

    @Test
    void writesAreFoundAtOnceAcrossAKillOfTheServer() throws Exception {
        try (PostgresServer doomed = PostgresServer.start("fsync=off")) {
            String doomedUrl = doomed.createDatabase();
            createProducts(doomedUrl, script(), DEFAULT_LEASE_MS);
            try (Deployment deployment = new Deployment(doomedUrl, 2)) {
                OutsideWriter writer = new OutsideWriter(deployment, doomedUrl);
                FutureTask<Void> untilKilled = new FutureTask<>(() -> {
                    writer.keepBusy(Integer.MAX_VALUE);
                    return null;
                });
                new Thread(untilKilled).start();
                soon().until(() -> writer.found() > 50);

                doomed.kill();
                soon().until(untilKilled::isDone);
                doomed.restart();
                int foundBefore = writer.found();
                soon().pollInSameThread().until(() -> {
                    writer.keepBusy(10);
                    return writer.found() > foundBefore + 100;
                });
                writer.interruptLeases(2);

                assertThat(writer.wrongAnswers()).isEmpty();
                deployment.assertNeverAbsent(
                        column(doomedUrl, "SELECT sku FROM product").toArray());
            }
        }
    }

    /** Where the default is SERIALIZABLE a sync needs a transaction. */
    @ParameterizedTest
    @ValueSource(strings = {"read committed", "serializable"})
    void anInstanceFrozenWithALeaseHoldsUpNoWriter(String isolation) throws Exception {
        createProducts(url, script(), LONG_LEASE_MS);
        setDefaultIsolation(isolation);
        try (ChildInstance instance = new ChildInstance(url)) {
            for (int round = 0; round < 3; round++) {
                instance.awaitLease();
                instance.freeze();
                String key = "new-" + round;
                execute(url, "SET lock_timeout = '2s'", insert(key));

                assertThat(instance.thawAndCheck(key)).isNotEqualTo(Verdict.ABSENT);
            }
            instance.awaitLease();
        }
    }

    private OutsideWriter writeToAQuietTable(String script, int leaseMs) throws Exception {
        createProducts(url, script, leaseMs);
        try (Deployment deployment = new Deployment(url, 2)) {
            OutsideWriter writer = new OutsideWriter(deployment, url);
            writer.interruptLeases(12);
            return writer;
        }
    }

    private void setDefaultIsolation(String isolation) throws SQLException {
        execute(
                url,
                "ALTER ROLE CURRENT_USER IN DATABASE " + PostgresServer.database(url)
                        + " SET default_transaction_isolation = '" + isolation + "'");
    }

    /** Each open transaction keeps one of the pool's sessions, so together they see them all. */
    private static void assertEverySessionIsClean(String pooled, String isolation) throws Exception {
        try (TestDatabase database = new TestDatabase(pooled)) {
            for (int i = 0; i < POOLED_SESSIONS; i++) {
                Connection session = database.begin();
                assertThat(column(session, SESSION_STATE)).isEmpty();
                assertThat(column(session, "SHOW transaction_isolation")).containsExactly(isolation);
            }
        }
    }
}
