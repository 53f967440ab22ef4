package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hooks never fail, block or mislead a writer. */
class WritersTest extends ProductFixture {

    @Test
    void aWriterNeedsNoRightsOnTheHooks() throws Exception {
        Guard guard = guard();
        String role = newRole();
        database.execute("GRANT INSERT, UPDATE ON product TO " + role, "REVOKE ALL ON SCHEMA bloom_guard FROM PUBLIC");
        awaitLease(guard);
        as(role).execute("UPDATE product SET sku = 'changed'", "INSERT INTO product VALUES (2, '', 'new')");
        assertNeverAbsent(guard, "new", "changed");
    }

    @Test
    void writesThatBringNoKeyPayNothing() throws Exception {
        watch(10);
        database.execute(
                "SELECT setval('" + part("lease") + "', 1)",
                "UPDATE product SET sku = sku, note = 'same'",
                "INSERT INTO product (sku) VALUES (NULL)",
                "INSERT INTO product (sku) VALUES ('old') ON CONFLICT DO NOTHING",
                "UPDATE product SET sku = NULL",
                "DELETE FROM product");
        assertThat(journalRows()).isEqualTo("0");
        assertThat(value("SELECT last_value FROM " + part("lease"))).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ALTER TABLE product RENAME sku TO code", "ALTER TABLE product DROP sku CASCADE, ADD code text"})
    void writesGoOnWhenTheKeyColumnIsGone(String migration) throws Exception {
        Guard guard = guard();
        database.execute(
                INSERT,
                "UPDATE product SET sku = sku || '1'",
                migration,
                "INSERT INTO product (code) VALUES ('third')",
                "UPDATE product SET code = id");
        assertThat(value("SELECT count(code) FROM product")).isEqualTo("3");
        assertThat(check(guard, "third")).isEqualTo(Verdict.NOT_READY);
    }

    @Test
    void theHookIgnoresTheWritersSearchPath() throws Exception {
        Guard guard = guard();
        database.execute(
                "CREATE SCHEMA mine",
                "CREATE FUNCTION mine.concat(varchar) RETURNS text LANGUAGE sql RETURN 'wrong'",
                "CREATE FUNCTION mine.cardinality(text[]) RETURNS int LANGUAGE sql RETURN 0",
                "CREATE TEMP TABLE added (sku text)",
                "CREATE TEMP TABLE text (n int)",
                "SET search_path = mine, pg_temp, public, pg_catalog",
                INSERT,
                "UPDATE product SET sku = 'changed' WHERE id = 1");
        assertNeverAbsent(guard, "new", "changed");
        assertThat(guard.status().rebuilds()).isEqualTo(1);
    }

    @Test
    void clearingTheFlagLeavesTheWritersLastValue() throws Exception {
        watch(10);
        database.execute("SELECT setval('" + part("lease") + "', 1)");
        assertThat(value(database.begin(INSERT), "SELECT lastval()")).isEqualTo("2");
    }

    /** Ten leases of a second would pass the statement's time-out. Each key's flag is cleared, so each was waited out. */
    @Test
    void aTransactionWaitsOneLeaseInAll() throws Exception {
        admin.execute(script());
        StringBuilder inserts = new StringBuilder();
        for (int table = 0; table < 5; table++) {
            database.execute(
                    "CREATE TABLE t%d (a int, b int)".formatted(table),
                    "SELECT bloom_guard.watch('t%d', c, lease_ms => 1000) FROM unnest('{a, b}'::text[]) c"
                            .formatted(table));
            inserts.append("INSERT INTO t%d VALUES (1, 2);".formatted(table));
        }
        String leases = "FROM (SELECT 'bloom_guard.lease_' || id flag FROM bloom_guard.watches) leases";
        admin.execute("SELECT setval(flag, 1), setval('bloom_guard.any_lease', 1) " + leases);

        Connection writer = database.begin(
                "SET statement_timeout = '5s'", "DO $$ BEGIN " + inserts + " CREATE TABLE more (); END $$");

        assertThat(value("SELECT sum(pg_sequence_last_value(flag)) " + leases)).isEqualTo("0");
        assertThat(value(writer, "SELECT clock_timestamp() - now() >= '1 s'")).isEqualTo("t");
    }

    @Test
    void aTransactionThatHasWaitedKeepsLeasesOffTheTablesThatItHasYetToWrite() throws Exception {
        watch(10);
        String sync = "SELECT outcome FROM " + part("sync") + "(pg_current_snapshot(), true)";
        database.execute(
                "CREATE TABLE other (id int)",
                "SELECT bloom_guard.watch('other', 'id', lease_ms => 10)",
                "SELECT setval('bloom_guard.lease_' || id, 1) FROM bloom_guard.watches");

        Connection writer = database.begin("INSERT INTO other VALUES (1)");
        assertThat(value(sync)).isEqualTo("read");
        writer.commit();
        assertThat(value(sync)).isEqualTo("leased");
    }

    @Test
    void aSyncWhoseTransactionStaysOpenBlocksNoWriter() throws Exception {
        watch(10);
        Connection stalled = database.begin();
        assertThat(value(stalled, "SELECT outcome FROM " + part("sync") + "(pg_current_snapshot(), true)"))
                .isEqualTo("leased");
        database.execute("SET lock_timeout = '1s'", INSERT);
        assertThat(journalRows()).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"r", "r,S"})
    void writesGoOnWhenEveryTableIsGivenToAnotherOwner(String kinds) throws Exception {
        Guard guard = guard();
        String owner = newRole();
        admin.execute(value("SELECT string_agg(format('ALTER TABLE %s OWNER TO " + owner + ";', oid::regclass), '')"
                + " FROM pg_class WHERE relnamespace = 'bloom_guard'::regnamespace AND relkind = ANY ('{" + kinds
                + "}')"));
        database.execute(INSERT);
        assertThat(check(guard, "new")).isNotEqualTo(Verdict.ABSENT);
    }
}
