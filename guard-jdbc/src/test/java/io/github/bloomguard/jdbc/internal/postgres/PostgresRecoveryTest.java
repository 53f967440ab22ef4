package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.DEFAULT_LEASE_MS;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.column;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.createProducts;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.execute;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.insert;
import static io.github.bloomguard.jdbc.internal.postgres.Deployment.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.Relay;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever happens to the server or the network, instances call no existing key absent and recover unaided. They reach the
 * server through a relay, while the writer reaches it directly and so can write what they do not hear of.
 */
@Timeout(120)
class PostgresRecoveryTest {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private String testName;
    private PostgresServer server;
    private String database;
    private String url;
    private Relay relay;
    private Deployment deployment;

    @BeforeEach
    void rememberName(TestInfo test) {
        testName = test.getDisplayName();
    }

    @AfterEach
    void closeEverything() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    void terminatedConnectionsCostNoKeyAndNoRebuild() throws Exception {
        deploy(PostgresServer.shared(), DEFAULT_LEASE_MS);
        List<Long> rebuilds = rebuilds();

        for (int round = 0; round < 3; round++) {
            assertThat(terminateSessions()).isNotEmpty();
            execute(url, insert("new-" + round));
            assertMends("old", "new-" + round);
        }

        assertThat(rebuilds()).isEqualTo(rebuilds);
    }

    @Test
    void lookupsGoThroughABlackHoleUntilNewConnectionsWork() throws Exception {
        deploy(PostgresServer.shared(), DEFAULT_LEASE_MS);

        relay.blackHole();
        execute(url, insert("unheard"));
        assertThat(deployment.verdicts("unheard")).containsOnly(Verdict.NO_SYNC);
        // Each instance gives up on a login that gets no answer, and tries another.
        soon().until(() -> relay.swallowedConnections() >= 4);
        assertThat(deployment.verdicts("unheard")).containsOnly(Verdict.NO_SYNC);

        relay.leadTo(server.port());
        assertMends("old", "unheard");
        // The application's own pool would wait half a minute, when closed, for a login that was swallowed.
        relay.cut();
    }

    @Test
    void aCleanRestartLosesNoKey() throws Exception {
        deploy(ownServer(), DEFAULT_LEASE_MS);

        relay.cut();
        execute(url, insert("before"));
        server.restart();
        execute(url, insert("after"));

        relay.leadTo(server.port());
        assertMends("old", "before", "after");
    }

    @Test
    void aKillThatEmptiesTheJournalLosesNoKey() throws Exception {
        deploy(ownServer(), DEFAULT_LEASE_MS);

        relay.cut();
        execute(url, insert("before"));
        server.kill();
        server.restart();
        execute(url, insert("after"));

        relay.leadTo(server.port());
        assertMends("old", "before", "after");
    }

    /** The postmaster lives on, so its start time does not give the crash away. */
    @Test
    void aCrashOfOneBackendLosesNoKey() throws Exception {
        deploy(ownServer(), DEFAULT_LEASE_MS);

        relay.cut();
        execute(url, insert("before"));
        try (Connection victim = DriverManager.getConnection(url)) {
            long pid = Long.parseLong(column(victim, "SELECT pg_backend_pid()").get(0));
            ProcessHandle.current()
                    .descendants()
                    .filter(child -> child.pid() == pid)
                    .forEach(ProcessHandle::destroyForcibly);
            soon().ignoreExceptions()
                    .until(() ->
                            column(url, "SELECT watch FROM bloom_guard.epochs").isEmpty());
        }

        relay.leadTo(server.port());
        assertMends("old", "before");
    }

    @Test
    void aWriterWaitsOutALeaseFromBeforeACrash() throws Exception {
        deploy(ownServer(), 1000);

        relay.cut();
        server.kill();
        server.restart();
        execute(url, insert("after"));
        assertThat(deployment.verdicts("after")).doesNotContain(Verdict.ABSENT);

        relay.leadTo(server.port());
        assertMends("old", "after");
    }

    @Test
    void aPreparedTransactionThatOutlivesItsJournalRowIsFound() throws Exception {
        deploy(ownServer(), DEFAULT_LEASE_MS);
        execute(url, "BEGIN", insert("prepared"), "PREPARE TRANSACTION 'survivor'");

        server.kill();
        deployment.awaitLettingThrough();
        server.restart();
        assertMends("old");
        execute(url, "COMMIT PREPARED 'survivor'");

        assertMends("old", "prepared");
    }

    @Test
    void aFailoverToALaggingStandbyLosesNoKeyThoughTransactionIdsRepeat() throws Exception {
        deploy(ownServer(), DEFAULT_LEASE_MS);
        PostgresServer standby = closeLater(server.startStandby());
        String standbyUrl = standby.url(database, PostgresServer.APP);
        standby.stop();
        long lastOnPrimary = moveOnWithoutOld();

        server.kill();
        standby.restart();
        relay.leadTo(standby.port());
        deployment.awaitLettingThrough();
        standby.promote();

        assertThat(transactionOfInsert(standbyUrl, "reissued")).isLessThan(lastOnPrimary);
        assertMends("old", "reissued");
    }

    /** Unlike a crash or a failover, a cold copy keeps the unlogged epoch. */
    @Test
    void aColdCopyOfAnEarlierPointLosesNoKey() throws Exception {
        deploy(ownServer(), DEFAULT_LEASE_MS);
        PostgresServer copy = closeLater(server.startColdCopy());
        server.restart();
        deployment.awaitEnforcing();
        long lastOnOriginal = moveOnWithoutOld();

        cutOff();
        assertThat(transactionOfInsert(copy.url(database, PostgresServer.APP), "reissued"))
                .isLessThan(lastOnOriginal);

        relay.leadTo(copy.port());
        assertMends("old", "reissued");
    }

    /** The copy keeps the epoch, and the server its start time. */
    @Test
    void aDatabaseSwappedForAnEarlierCopyOfItselfLosesNoKey() throws Exception {
        deploy(PostgresServer.shared(), DEFAULT_LEASE_MS);
        String admin = server.url("postgres", PostgresServer.ADMIN);
        cutOff();
        execute(admin, "CREATE DATABASE %1$s_copy TEMPLATE %1$s OWNER app".formatted(database));
        relay.leadTo(server.port());
        deployment.awaitEnforcing();
        moveOnWithoutOld();

        cutOff();
        execute(admin, "DROP DATABASE " + database, "ALTER DATABASE %1$s_copy RENAME TO %1$s".formatted(database));

        relay.leadTo(server.port());
        assertMends("old");
    }

    @Test
    void aDumpRestoredInPlaceLosesNoKey(@TempDir Path folder) throws Exception {
        deploy(PostgresServer.shared(), DEFAULT_LEASE_MS);
        String dump = folder.resolve("dump").toString();
        server.client("pg_dump", url, "--format=custom", "--file=" + dump);
        moveOnWithoutOld();

        cutOff();
        server.client("pg_restore", url, "--clean", "--single-transaction", dump);
        execute(url, insert("after"));

        relay.leadTo(server.port());
        assertMends("old", "after");
    }

    /** The dump carries a prune mark and journal rows with transaction ids that the new server has yet to issue. */
    @Test
    void aDumpRestoredOnAnotherServerIsGuardedAgain(@TempDir Path folder) throws Exception {
        deploy(PostgresServer.shared(), DEFAULT_LEASE_MS);
        moveOnWithoutOld();
        cutOff();
        execute(url, insert("pruned"), "SELECT bloom_guard.prune('0')", insert("journalled"));
        String dump = folder.resolve("dump").toString();
        server.client("pg_dump", url, "--format=custom", "--file=" + dump);

        PostgresServer other = ownServer();
        String otherUrl = other.url(database, PostgresServer.APP);
        execute(other.url("postgres", PostgresServer.ADMIN), "CREATE DATABASE " + database + " OWNER app");
        other.client("pg_restore", otherUrl, "--exit-on-error", dump);

        relay.leadTo(other.port());
        assertMends("pruned", "journalled");
        OutsideWriter writer = new OutsideWriter(deployment, otherUrl);
        writer.interruptLeases(2);
        assertThat(writer.wrongAnswers()).isEmpty();
    }

    @Test
    void aStandbyIsRefusedAtStartUp() throws Exception {
        PostgresServer primary = ownServer();
        String primaryUrl = primary.createDatabase();
        createProducts(primaryUrl, script(), DEFAULT_LEASE_MS);
        PostgresServer standby = closeLater(primary.startStandby());
        TestDatabase replica =
                closeLater(new TestDatabase(standby.url(PostgresServer.database(primaryUrl), PostgresServer.APP)));

        assertThatThrownBy(() -> TestDatabase.start(replica.instance(), "product", "sku"))
                .isInstanceOf(GuardException.class)
                .hasMessageContainingAll("standby", "primary");
    }

    private PostgresServer ownServer() {
        return closeLater(PostgresServer.start("fsync=off"));
    }

    private void deploy(PostgresServer on, int leaseMs) throws Exception {
        server = on;
        url = server.createDatabase();
        database = PostgresServer.database(url);
        createProducts(url, script(), leaseMs);
        relay = closeLater(new Relay(server.port()));
        // The driver's TLS probe has a time-out of its own, which would hide a login that has none.
        deployment = closeLater(new Deployment(relay.url(url) + "&sslmode=disable", 2));
        deployment.awaitLeases();
    }

    /** Also waits out any lease, for which rows that arrive by a restore may go unseen. */
    private void cutOff() {
        relay.cut();
        deployment.awaitLettingThrough();
    }

    /** Takes the cursors far ahead and {@code old} out of the filters, and returns the latest transaction id. */
    private long moveOnWithoutOld() throws Exception {
        execute(url, Collections.nCopies(500, "SELECT pg_current_xact_id()").toArray(String[]::new));
        execute(url, "DELETE FROM product WHERE sku = 'old'");
        long latest = transactionOfInsert(url, "later");
        for (Guard guard : deployment.guards()) {
            // A rebuild that the last fault has set off may still be under way, and may fail.
            soon().ignoreExceptions().untilAsserted(() -> guard.rebuild().get());
        }
        deployment.awaitEnforcing();
        return latest;
    }

    private static long transactionOfInsert(String url, String key) throws SQLException {
        return Long.parseLong(
                column(url, insert(key) + " RETURNING pg_current_xact_id()").get(0));
    }

    private List<String> terminateSessions() throws SQLException {
        return column(
                server.adminUrl(url),
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                        + " WHERE datname = current_database() AND usename = 'app'");
    }

    private List<Long> rebuilds() {
        return deployment.guards().stream()
                .map(guard -> guard.status().rebuilds())
                .toList();
    }

    /** Called as a fault ends. The time goes to the test's output alone, since it depends on the machine. */
    private void assertMends(Object... existing) {
        long start = System.nanoTime();
        deployment.assertNeverAbsent(existing);
        deployment.awaitEnforcing();
        System.out.printf("%s recovered in %d ms%n", testName, (System.nanoTime() - start) / 1_000_000);
        deployment.assertNeverAbsent(existing);
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }
}
