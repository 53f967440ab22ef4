package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Callers inside a transaction, and the leases that cover them. */
class TransactionsTest extends ProductFixture {

    @Test
    void aWriterWaitsOutALeaseAndThenSeesItsOwnKey() throws Exception {
        watch(300);
        JdbcGuards instance = database.instance();
        Guard guard = ready(instance);
        Connection writer = database.begin();
        awaitLease(guard);
        execute(writer, INSERT);
        assertThat(guard.check("new", () -> instance.transactionOf(writer))).isEqualTo(Verdict.NO_LEASE);
        writer.commit();
        assertNeverAbsent(guard, "new");
    }

    @Test
    void aBusyTableGuardsOnlyCallersWithNoTransactionOpen() throws Exception {
        JdbcGuards instance = database.instance();
        Guard guard = ready(instance);
        Connection writer = database.begin(INSERT);
        Connection idle = database.connect();
        Connection reader = database.begin("SET TRANSACTION READ ONLY");
        soon().until(() -> guard.check("unknown", () -> instance.transactionOf(idle)) == Verdict.ABSENT);
        assertThat(guard.check("unknown", () -> instance.transactionOf(reader))).isEqualTo(Verdict.NO_LEASE);
        execute(writer, "SET TRANSACTION READ ONLY");
        assertThat(guard.check("new", () -> instance.transactionOf(writer))).isEqualTo(Verdict.NO_LEASE);
        writer.commit();
        assertThat(guard.check("new", () -> instance.transactionOf(reader))).isNotEqualTo(Verdict.ABSENT);
        awaitLease(guard);
    }

    @ParameterizedTest
    @ValueSource(strings = {"repeatable read", "serializable"})
    void theRolesIsolationLetsItsTransactionsThroughAndAbortsNoWriter(String level) throws Exception {
        admin.execute("ALTER ROLE app IN DATABASE " + name() + " SET default_transaction_isolation = '" + level + "'");
        JdbcGuards instance = database.instance();
        Guard guard = ready(instance);
        Connection writer = database.begin("SELECT * FROM product");
        assertThat(guard.check("new", () -> instance.transactionOf(writer))).isEqualTo(Verdict.ISOLATION);
        awaitLease(guard);
        execute(writer, INSERT);
        assertSoonAbsent(guard, "unknown");
        // Only a reader's predicate lock could abort a writer.
        assertThat(value("SELECT count(*) FROM pg_locks WHERE mode = 'SIReadLock' AND relation IN"
                        + " (SELECT oid FROM pg_class WHERE relnamespace = 'bloom_guard'::regnamespace)"))
                .isEqualTo("0");
        writer.commit();
        assertNeverAbsent(guard, "new");
    }

    @Test
    void withoutLeasesTheFlagIsNeverSet() throws Exception {
        watch(0);
        Guard guard = guard();
        for (int lookup = 0; lookup < 20; lookup++) {
            assertSoonAbsent(guard, "new");
            assertThat(guard.check("new", WRITING)).isEqualTo(Verdict.NO_LEASE);
        }
        assertThat(flag()).isEqualTo("0");
        database.execute(INSERT);
        assertNeverAbsent(guard, "new");
    }

    @Test
    void aGuardThatStopsRenewingClearsTheFlag() throws Exception {
        watch(500);
        Guard guard = guard();
        awaitLease(guard);
        assertThat(flag()).isEqualTo("1");
        soon().until(() -> flag().equals("0"));
    }

    @Test
    void shorteningTheLeaseWaitsOutTheLongOne() throws Exception {
        watch(500);
        Guard guard = guard();
        awaitLease(guard);
        database.execute("SELECT bloom_guard.watch('product', 'sku', lease_ms => 0)", INSERT);
        assertNeverAbsent(guard, "new");
    }

    private String flag() throws SQLException {
        return value("SELECT last_value FROM " + part("lease"));
    }
}
