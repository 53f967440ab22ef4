package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest extends ProductFixture {

    @Test
    void transactionsThatCommitOutOfOrderAreAllRead() throws Exception {
        Guard guard = guard();
        Connection early = database.begin("INSERT INTO product (sku) VALUES ('early')");
        database.execute(INSERT);
        assertNeverAbsent(guard, "new");
        assertSoonAbsent(guard, "early");
        early.commit();
        assertNeverAbsent(guard, "early");
        assertThat(guard.status().rebuilds()).isEqualTo(1);
    }

    @Test
    void pruningKeepsRecentRowsAndCostsACurrentGuardNothing() throws Exception {
        Guard guard = guard();
        database.execute(INSERT, "SELECT bloom_guard.prune()");
        assertThat(journalRows()).isEqualTo("1");
        soon().until(() -> {
            check(guard, "unknown");
            database.execute(
                    "UPDATE bloom_guard.epochs SET horizon_at = now() - interval '1 h', written_by = DEFAULT",
                    "SELECT bloom_guard.prune()");
            return journalRows().equals("0");
        });
        assertSoonAbsent(guard, "unknown");
        assertNeverAbsent(guard, "new");
        assertThat(guard.status().rebuilds()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT bloom_guard.prune('0')",
                "DELETE FROM @",
                "TRUNCATE @",
                "SET session_replication_role = replica; DELETE FROM @",
                "BEGIN; SAVEPOINT s; DELETE FROM @; COMMIT"
            })
    void aHoleInTheJournalIsNoticed(String removal) throws Exception {
        Guard guard = guard();
        String sql = removal.replace("@", part("journal"));
        database.execute(INSERT);
        soon().until(() -> {
            admin.execute(sql);
            return journalRows().equals("0");
        });
        assertNeverAbsent(guard, "new");
        assertSoonAbsent(guard, "unknown");
    }

    @Test
    void pruningSparesWhatALongTransactionWillCommit() throws Exception {
        Guard guard = guard();
        Connection slow = database.begin("INSERT INTO product (sku) VALUES ('slow')");
        database.execute(INSERT, "SELECT bloom_guard.prune('0')");
        assertNeverAbsent(guard, "new");
        slow.commit();
        assertNeverAbsent(guard, "slow");
        assertThat(guard.status().rebuilds()).isEqualTo(1);
    }

    @Test
    void aGuardMendsAfterAManualDeleteThoughALongTransactionIsOpen() throws Exception {
        Guard guard = guard();
        Connection slow = database.begin("INSERT INTO product (sku) VALUES ('slow')");
        database.execute(INSERT, "DELETE FROM " + part("journal"));
        assertNeverAbsent(guard, "new");
        assertSoonAbsent(guard, "unknown");
        slow.commit();
        assertNeverAbsent(guard, "slow");
    }

    @Test
    void pruningWorksUnderAPublicationOfAllTablesWhichCarriesNoKeyOfTheJournal() throws Exception {
        admin.execute("CREATE PUBLICATION everything FOR ALL TABLES");
        guard();
        database.execute(INSERT);
        soon().until(() -> value("SELECT bloom_guard.prune('0')").equals("1"));
        assertThat(value("SELECT string_agg(tablename, ' ') FROM pg_publication_tables"))
                .isEqualTo("product");
    }

    @Test
    void aLockedJournalLetsLookupsThrough() throws Exception {
        Guard guard = guard();
        database.execute(INSERT);
        Connection locker = database.begin("LOCK " + part("journal"));
        assertThat(check(guard, "new")).isNotEqualTo(Verdict.ABSENT);
        assertThat(check(guard, "unknown")).isEqualTo(Verdict.NO_SYNC);
        locker.rollback();
        assertNeverAbsent(guard, "new");
        assertSoonAbsent(guard, "unknown");
    }
}
