package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.warm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No state in which a failover or a restore leaves schema bloom_guard fails a writer. */
class RestoresTest extends ProductFixture {
    private static final String PRODUCT = "CREATE TABLE product (id serial, note varchar(20), sku varchar(40) UNIQUE)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStandbyThatFollowedTheWatchTakesWritesOncePromoted(boolean guarded) throws Exception {
        PostgresServer primary = database.closeLater(PostgresServer.start("fsync=off"));
        String url = primary.createDatabase();
        PostgresServer standby = database.closeLater(primary.startStandby());
        Deployment.execute(primary.adminUrl(url), script());
        Deployment.execute(url, PRODUCT, WATCH, "INSERT INTO product (sku) VALUES ('old')");
        TestDatabase promoted =
                database.closeLater(new TestDatabase(standby.url(PostgresServer.database(url), PostgresServer.APP)));
        soon().ignoreExceptions()
                .until(() -> !Deployment.column(promoted.url(), "TABLE product").isEmpty());
        standby.promote();

        promoted.execute(INSERT, "UPDATE product SET sku = 'changed' WHERE sku = 'new'", "CREATE TABLE other ()");
        if (guarded) {
            Guard guard = passiveGuard(promoted);
            awaitGrantedLease(guard);
            promoted.execute(INSERT);
            assertNeverAbsent(guard, "new", "changed");
            assertThat(guard.status().rebuilds()).isOne();
        } else {
            Deployment.execute(standby.adminUrl(url), script());
            assertThat(standby.client("pg_dump", standby.adminUrl(url))).contains("changed");
        }
        assertThat(Deployment.column(promoted.url(), UNWATCH)).containsExactly("t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE bloom_guard.journal_@",
                "DROP SEQUENCE bloom_guard.lease_@",
                "DROP SEQUENCE bloom_guard.epoch_@",
                "DROP FUNCTION bloom_guard.sync_@",
                "TRUNCATE bloom_guard.epochs, bloom_guard.journal_@; ALTER SEQUENCE bloom_guard.epoch_@ RESTART"
            })
    void writesGoOnWhenAPartOfTheWatchIsMissing(String damage) throws Exception {
        Guard guard = guard();
        database.execute(
                "INSERT INTO product (sku) VALUES ('x')",
                damage.replace("@", value("SELECT id FROM bloom_guard.watches")),
                INSERT,
                "UPDATE product SET sku = 'changed' WHERE sku = 'x'");
        assertNeverAbsent(guard, "new", "changed");
        assertSoonAbsent(guard, "unknown");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--no-sync", "--inserts", "--disable-triggers"})
    void dataAloneIsRestoredIntoADatabaseThatTheSameMigrationsBuilt(String option) throws Exception {
        database.execute(script(), WATCH, INSERT);
        passiveGuard(database);
        String dump = folder.resolve("data.sql").toString();
        server.client("pg_dump", database.url(), "--data-only", option, "--file=" + dump);
        TestDatabase copy = database.closeLater(new TestDatabase(server.createDatabase()));
        copy.execute(script(), PRODUCT, WATCH);
        Guard guard = warm(copy.instance(), "product", "sku");

        server.client("psql", server.adminUrl(copy.url()), "-X", "-1", "-v", "ON_ERROR_STOP=1", "-f", dump);

        copy.execute("INSERT INTO product (sku) VALUES ('later')");
        assertThat(Deployment.column(copy.url(), "SELECT sku FROM product")).containsOnly("old", "new", "later");
        assertNeverAbsent(guard, "old", "new", "later");
        assertSoonAbsent(guard, "unknown");
    }

    @Test
    void afterARestoreWithoutPrivilegesTheScriptPutsThemBack() throws Exception {
        admin.execute(script());
        database.execute(WATCH);
        String dump = folder.resolve("dump").toString();
        server.client("pg_dump", admin.url(), "--format=custom", "--file=" + dump);
        TestDatabase copy = database.closeLater(new TestDatabase(server.createDatabase()));
        String adminUrl = server.adminUrl(copy.url());
        String analyst = newRole();
        Deployment.execute(
                adminUrl,
                "ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO " + analyst,
                "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO " + analyst,
                "ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC");
        server.client("pg_restore", adminUrl, "--no-acl", "--exit-on-error", dump);
        copy.execute(INSERT);
        assertThatThrownBy(() -> passiveGuard(copy)).hasMessageContaining("again");

        Deployment.execute(adminUrl, script());

        Guard guard = passiveGuard(copy);
        copy.execute("INSERT INTO product (sku) VALUES ('later')");
        assertNeverAbsent(guard, "new", "later");
        assertThatThrownBy(() -> copy.execute("SELECT bloom_guard.stop_journal('0')"))
                .hasMessageContaining("permission denied");
        assertThatThrownBy(() -> Deployment.execute(
                        server.url(PostgresServer.database(copy.url()), analyst), "TABLE " + part("journal")))
                .hasMessageContaining("permission denied");
    }
}
