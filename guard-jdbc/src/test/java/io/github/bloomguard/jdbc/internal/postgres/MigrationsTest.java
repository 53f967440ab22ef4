package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.warm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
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
    @ValueSource(strings = {"ALTER sku TYPE varchar(80)", "DROP sku, ADD sku varchar(40)"})
    void theKeyColumnChangesOnceItIsUnwatched(String change) throws Exception {
        String migration = "ALTER TABLE product " + change;
        assertThatThrownBy(() -> database.execute(migration)).hasMessageContaining("bloom_guard_");
        database.execute(UNWATCH + "; " + migration + "; " + INSERT + "; " + WATCH);
        assertNeverAbsent(guard, "new");
        assertThat(value(LEFTOVERS)).isEqualTo("2");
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
    void aNewOwnerAddsPartitionsOnceTheTableIsWatchedAfresh() throws Exception {
        String role = newRole();
        database.execute("DROP TABLE product", "CREATE TABLE product (sku varchar(40)) PARTITION BY LIST (sku)", WATCH);
        admin.execute(
                "ALTER TABLE product OWNER TO " + role,
                "GRANT CREATE ON SCHEMA public TO " + role,
                "GRANT SELECT ON product TO app");
        String migration = "CREATE TABLE rest PARTITION OF product DEFAULT";
        assertThatThrownBy(() -> as(role).execute(migration)).hasMessageContaining("permission denied for function");
        as(role).execute(UNWATCH, migration, WATCH, INSERT);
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
}
