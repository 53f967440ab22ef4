package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody reads from a journal a key that they could not read from its table. */
class RightsTest extends ProductFixture {

    @Test
    void defaultPrivilegesOpenNothing() throws Exception {
        String role = newRole();
        for (String kind : List.of("TABLES", "SEQUENCES", "FUNCTIONS", "SCHEMAS")) {
            database.execute("ALTER DEFAULT PRIVILEGES GRANT ALL ON " + kind + " TO PUBLIC, " + role);
        }
        watch(10);
        TestDatabase other = as(role);
        for (String sql : List.of(
                "SELECT * FROM " + part("journal"),
                "SELECT setval('" + part("lease") + "', 0)",
                "DELETE FROM bloom_guard.epochs",
                "SELECT bloom_guard.start_epoch('0')",
                "SELECT bloom_guard.stop_journal('0')",
                "DELETE FROM bloom_guard.lease_gate",
                "CREATE TABLE bloom_guard.extra ()",
                "SELECT " + part("hook") + "()")) {
            assertThatThrownBy(() -> other.execute(sql), sql).hasMessageContaining("permission denied");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GRANT INSERT, SELECT (note) ON product TO @",
                "GRANT SELECT ON product TO @; ALTER TABLE product ENABLE ROW LEVEL SECURITY",
                "GRANT SELECT ON product TO @; REVOKE USAGE ON SCHEMA public FROM PUBLIC"
            })
    void aRoleThatCannotReadAllKeysGetsNone(String grant) throws Exception {
        watch(10);
        String role = newRole();
        database.execute(grant.replace("@", role), INSERT);
        TestDatabase other = as(role);
        assertThat(keysSeenBy(database)).isEqualTo("{new}");
        assertThat(keysSeenBy(other)).isNull();
        assertThat(value(other.connect(), "SELECT bloom_guard.prune('0')")).isEqualTo("0");
        assertThatThrownBy(() -> other.execute("SELECT bloom_guard.attach('public', 'product', '{sku}')"))
                .hasMessageContaining("cannot read all keys");
        assertThatThrownBy(() -> start(passive(other), "public.product", "sku")).isInstanceOf(GuardException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sku", "former"})
    void aColumnThatTakesTheKeysNameOpensNoKeysOfTheOther(String granted) throws Exception {
        watch(10);
        String role = newRole();
        database.execute(
                INSERT,
                "ALTER TABLE product RENAME sku TO former",
                "ALTER TABLE product ADD sku varchar(40)",
                INSERT,
                "GRANT SELECT (" + granted + ") ON product TO " + role);
        assertThat(keysSeenBy(as(role))).isNull();
    }

    @Test
    void aFormerOwnerGetsNoKeysThroughACopyOfTheTable() throws Exception {
        String role = newRole();
        database.execute(script(), "GRANT CREATE ON SCHEMA public TO " + role);
        admin.execute("ALTER TABLE product OWNER TO " + role, WATCH, "ALTER TABLE product OWNER TO app");
        database.execute(INSERT);
        String trigger = value("SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname LIKE 'bloom%update'");
        TestDatabase former = as(role);
        former.execute("CREATE TABLE copy (sku varchar(40))", trigger.replace("public.product", "copy"));
        assertThat(keysSeenBy(former)).isNull();
        assertThatThrownBy(() -> former.execute("SELECT bloom_guard.unwatch('product', 'sku')"))
                .hasMessageContaining("only the owner");
        assertThat(value(former.connect(), "SELECT fault FROM bloom_guard.attach('public', 'copy', '{sku}')"))
                .isEqualTo("it is not watched");
        assertThat(value(former.connect(), "SELECT bloom_guard.unwatch('copy', 'sku')"))
                .isEqualTo("f");
        assertNeverAbsent(passiveGuard(database), "new");
    }

    /** Anybody may execute a partitioned table's hook, since the table may become theirs. */
    @Test
    void aStrangersTriggerOnTheHookChangesNoJournal() throws Exception {
        database.execute(
                "DROP TABLE product",
                "CREATE TABLE product (sku text) PARTITION BY LIST (sku)",
                "CREATE TABLE rest PARTITION OF product DEFAULT",
                script(),
                "SELECT bloom_guard.watch('product', 'sku', deletes => true)");
        String id = value("SELECT id FROM bloom_guard.watches");

        as(newRole())
                .execute(
                        "CREATE TEMP TABLE mine AS SELECT 'old' sku",
                        "CREATE TRIGGER bloom_guard_%s_update AFTER INSERT OR DELETE ON mine FOR EACH ROW EXECUTE FUNCTION %s('removed')"
                                .formatted(id, part("hook")),
                        "INSERT INTO mine VALUES ('new'); DELETE FROM mine");

        assertThat(journalRows()).isEqualTo("0");
        assertThat(value("SELECT last_value >= 0 FROM " + part("epoch"))).isEqualTo("t");
        assertThat(value("SELECT string_agg(relation::text, ' ') FROM bloom_guard.watches"))
                .isEqualTo("product");
    }

    @Test
    void aReaderOfAllDataGetsNoKeysThatRowSecurityHides() throws Exception {
        watch(10);
        String role = newRole();
        admin.execute("GRANT pg_read_all_data TO " + role, "ALTER TABLE product ENABLE ROW LEVEL SECURITY");
        assertThatThrownBy(() -> passiveGuard(database)).hasMessageContaining("gained row-level security");
        database.execute(WATCH);
        Guard guard = passiveGuard(database);
        database.execute(INSERT);
        assertNeverAbsent(guard, "new");
        assertThat(value(as(role).connect(), "SELECT max(keys) FROM " + part("journal")))
                .isNull();
    }

    @Test
    void onlyTheOwnerWatchesOrUnwatches() throws Exception {
        watch(10);
        String role = newRole();
        database.execute("GRANT ALL ON product TO " + role);
        for (String sql : List.of(
                UNWATCH,
                "SELECT bloom_guard.watch('product', 'note')",
                "SELECT bloom_guard.create_journal('product', '{sku}', 1, false)")) {
            assertThatThrownBy(() -> as(role).execute(sql)).hasMessageContaining("only the owner");
        }
    }

    @Test
    void oneRoleInstallsAnotherWatchesAndAThirdIsGuardedUntilItsRightIsRevoked() throws Exception {
        String installer = newRole();
        String reader = newRole();
        database.execute(
                "GRANT CREATE ON DATABASE " + name() + " TO " + installer,
                "GRANT SELECT (sku) ON product TO " + reader);
        as(installer).execute(script());
        database.execute(script(), WATCH);
        Guard guard = passiveGuard(as(reader));
        awaitLease(guard);
        database.execute(INSERT);
        assertNeverAbsent(guard, "new");
        database.execute("REVOKE SELECT (sku) ON product FROM " + reader);
        soon().untilAsserted(() -> assertThat(guard.status().reason()).contains("Grant this role SELECT"));
        assertThat(value(database.connect(), UNWATCH)).isEqualTo("t");
    }

    private String keysSeenBy(TestDatabase login) throws SQLException {
        return value(login.connect(), "SELECT max(added) FROM " + part("sync") + "('3:3:')");
    }
}
