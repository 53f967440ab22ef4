package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.warm;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's own migrations, under a guard that installs nothing. */
class MigrationsTest extends ProductFixture {
    private static final String LEFTOVERS =
            "SELECT count(*) FROM pg_class WHERE relname ~ '^(journal|lease)_[0-9a-f]+$'";

    private Guard guard;

    @BeforeEach
    void startGuard() throws Exception {
        watch(10);
        guard = passiveGuard(database);
        // The writer's session now holds plans for the table as it was.
        database.execute("INSERT INTO product (sku) VALUES ('x')", "UPDATE product SET sku = 'y' WHERE sku = 'x'");
    }

    @Test
    void otherColumnsChangeFreely() throws Exception {
        int step = 0;
        for (String change : List.of(
                "ADD extra float8 DEFAULT random()",
                "RENAME note TO remark",
                "ALTER remark TYPE text",
                "ALTER id TYPE bigint",
                "DROP remark",
                "ALTER sku SET NOT NULL")) {
            step++;
            database.execute(
                    "ALTER TABLE product " + change,
                    "INSERT INTO product (sku) VALUES ('a" + step + "')",
                    "UPDATE product SET sku = 'b" + step + "' WHERE id = 1");
            assertNeverAbsent(guard, "a" + step, "b" + step);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER sku TYPE varchar(200)",
                "ALTER sku TYPE text",
                "ALTER sku TYPE varchar(200) USING replace(sku, 'y', 'changed')",
                "DROP sku, ADD sku varchar(40) DEFAULT 'changed'"
            })
    void theKeyColumnChangesAndTheGuardRecovers(String change) throws Exception {
        database.execute("ALTER TABLE product " + change, INSERT, "UPDATE product SET sku = 'updated' WHERE id = 1");

        assertNeverAbsent(guard, "new", "updated", value("SELECT sku FROM product WHERE id = 2"));
        assertSoonAbsent(guard, "unknown");
        assertJournalled(guard, "UPDATE product SET sku = 'later' WHERE id = 1", "later");
    }

    /** A session that has run the hook holds plans for the column's former type. */
    @Test
    void aKeyIsWidenedAndNarrowedAgainUnderAWritersSession() throws Exception {
        database.execute("SELECT bloom_guard.watch('product', 'id', wide => true)", INSERT);
        Guard ids = warm(passive(database), "product", "id");

        database.execute(
                "ALTER TABLE product ALTER id TYPE bigint",
                "INSERT INTO product (id) VALUES (5000000000)",
                "UPDATE product SET id = 77 WHERE id = 5000000000",
                "ALTER TABLE product ALTER id TYPE int USING id + 100",
                "INSERT INTO product (id) VALUES (9)");

        assertNeverAbsent(ids, 9, 101, 177);
        assertJournalled(ids, "INSERT INTO product (id) VALUES (10)", 10);
    }

    @Test
    void theKeyColumnAlsoChangesBetweenUnwatchAndWatch() throws Exception {
        database.execute(UNWATCH + "; ALTER TABLE product ALTER sku TYPE varchar(80); " + INSERT + "; " + WATCH);

        assertNeverAbsent(guard, "new");
        assertThat(value(LEFTOVERS)).isEqualTo("2");
    }

    private void assertJournalled(Guard on, String write, Object key) throws Exception {
        soon().until(() -> !on.status().rebuilding());
        long rebuilds = on.status().rebuilds();
        database.execute(write);
        assertNeverAbsent(on, key);
        assertThat(on.status().rebuilds()).isEqualTo(rebuilds);
    }

    @Test
    void aRenamedKeyColumnIsWatchedAgainUnderItsNewName() throws Exception {
        database.execute("ALTER TABLE product RENAME sku TO code", "SELECT bloom_guard.watch('product', 'code')");
        Guard renamed = warm(passive(database), "product", "code");
        database.execute("INSERT INTO product (code) VALUES ('new')");
        assertNeverAbsent(renamed, "old", "new");
        assertThat(value(LEFTOVERS)).isEqualTo("2");
    }

    @Test
    void aDroppedTablesJournalGoesWithTheNextWatch() throws Exception {
        database.execute("DROP TABLE product", "CREATE TABLE product (sku varchar(40))", INSERT);
        assertThat(check(guard, "new")).isEqualTo(Verdict.NOT_READY);
        database.execute(WATCH);
        assertNeverAbsent(guard, "new");
        assertThat(value(LEFTOVERS)).isEqualTo("2");
    }

    @Test
    void aNewOwnerAddsPartitions() throws Exception {
        String role = newRole();
        database.execute("DROP TABLE product", "CREATE TABLE product (sku varchar(40)) PARTITION BY LIST (sku)", WATCH);
        admin.execute(
                "ALTER TABLE product OWNER TO " + role,
                "GRANT CREATE ON SCHEMA public TO " + role,
                "GRANT SELECT ON product TO app");
        String migration = "CREATE TABLE rest PARTITION OF product DEFAULT";
        as(role).execute(migration, INSERT);
        assertNeverAbsent(guard, "new");
    }

    @Test
    void droppingTheSchemaRemovesEverything() throws Exception {
        database.execute("DROP SCHEMA bloom_guard CASCADE", INSERT);
        assertThat(value("SELECT count(*) FROM pg_trigger")).isEqualTo("0");
        assertThat(check(guard, "new")).isEqualTo(Verdict.NOT_READY);
        soon().untilAsserted(() -> assertThat(guard.status().reason()).contains("not installed"));
        watch(10);
        assertNeverAbsent(guard, "new");
    }

    @Test
    void renamingAKeyColumnThatIsAlsoAFunctionsNameDoesNotFailWriters() throws Exception {
        database.execute("CREATE TABLE tally (count int)", "SELECT bloom_guard.watch('tally', 'count')");
        database.execute("ALTER TABLE tally RENAME count TO total");
        assertThat(database.connect().createStatement().executeUpdate("INSERT INTO tally VALUES (1)"))
                .isEqualTo(1);
    }

    @Test
    void aSessionWhoseChangeOfTypeWasRolledBackCostsOneScanAtMost() throws Exception {
        database.execute(
                "SELECT bloom_guard.watch('product', 'sku', wide => true)",
                "BEGIN; ALTER TABLE product ALTER sku TYPE text; INSERT INTO product (sku) VALUES ('z'); ROLLBACK",
                INSERT);
        assertNeverAbsent(guard, "new");
        assertSoonAbsent(guard, "unknown");
        assertJournalled(guard, "INSERT INTO product (sku) VALUES ('later')", "later");
    }

    @Test
    void aGrantOnTheRowTypeWhichMakesNoSessionPlanAgainLeavesTheLineage() throws Exception {
        Connection reader = database.connect();
        String lineage = "SELECT lineage FROM " + part("sync") + "(pg_current_snapshot(), thorough => %s)";
        String planned = value(reader, lineage.formatted(false));
        database.execute("REVOKE USAGE ON TYPE product FROM PUBLIC");
        assertThat(value(reader, lineage.formatted(true))).isEqualTo(planned);
    }
}
