package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.Connection;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlIsolationTest extends IsolationContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("");
    }

    /** At SERIALIZABLE a reader locks what it reads. */
    @Override
    IntStream levelsWithSnapshots() {
        return IntStream.of(TRANSACTION_REPEATABLE_READ);
    }

    @Override
    void awaitAnswersInTransactions(Application application) {
        assertSoonAbsent(application.guard, "absent");
    }

    /** There are no leases, so it sees its own write by going through. */
    @Test
    @Override
    void anOpenTransactionAtReadCommittedIsAnsweredAndSeesItsOwnWrite() throws Exception {
        Application application = start();
        try (Connection connection = application.begin(TRANSACTION_READ_COMMITTED)) {
            find(connection, "old");
            assertThat(find(connection, "new")).isEmpty();
            assertThat(application.counted(Verdict.NO_LEASE)).isOne();
            execute(connection, INSERT);
            assertThat(find(connection, "new")).containsExactly("new 2");
        }
    }

    @Test
    void theServersDefaultIsRepeatableRead() throws Exception {
        try (Connection connection = start().connect()) {
            connection.setAutoCommit(false);
            assertThat(find(connection, "new")).isEmpty();
            database.execute(INSERT);
            assertThat(outcome(() -> find(connection, "new"))).isEqualTo("SQLState 40001");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"level", "one-off", " FOR UPDATE", " LOCK IN SHARE MODE"})
    void aLookupThatLocksItsGapKeepsAWriterOut(String way) throws Exception {
        Application application = start();
        String sql = way.startsWith(" ") ? FIND + way : FIND;
        query(application.dataSource, sql, "absent");
        application.awaitParser();
        query(application.dataSource, sql, "absent");
        try (Connection connection =
                application.begin(way.equals("level") ? TRANSACTION_SERIALIZABLE : TRANSACTION_REPEATABLE_READ)) {
            if (way.equals("one-off")) {
                execute(connection, "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
            }
            assertThat(query(connection, sql, "new")).isEmpty();
            Connection writer = scope.begin("SET innodb_lock_wait_timeout = 1");
            assertThat(outcome(() -> writer.createStatement().execute(INSERT))).startsWith("SQLState");
        }
    }

    @Test
    void aSnapshotThatIsBegunAsTextCounts() throws Exception {
        Application application = start();
        try (Connection connection = application.connect()) {
            execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
            database.execute("DELETE FROM product");
            application.guard.rebuild().get();
            assertSoonAbsent(application.guard, "old");
            assertThat(find(connection, "old")).containsExactly("old 1");
            execute(connection, "COMMIT");
        }
    }
}
