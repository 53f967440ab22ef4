package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static io.github.bloomguard.jdbc.plugin.Queries.rows;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresIsolationTest extends IsolationContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }

    @ParameterizedTest
    @ValueSource(strings = {"statement", "fetch", "savepoint", "large object"})
    void everyLookupFailsInATransactionThatHasFailed(String cause) throws Exception {
        Application application = start();
        try (Connection connection = application.begin(TRANSACTION_READ_COMMITTED)) {
            assertThatThrownBy(() -> failTransaction(connection, cause)).isInstanceOf(SQLException.class);
            for (int lookup = 0; lookup < 3; lookup++) {
                application.awaitLease();
                assertThat(outcome(() -> find(connection, "absent"))).isEqualTo("SQLState 25P02");
            }
            connection.rollback();
            assertThat(find(connection, "absent")).isEmpty();
        }
    }

    private static void failTransaction(Connection connection, String cause) throws SQLException {
        Statement statement = connection.createStatement();
        switch (cause) {
            case "statement" -> statement.execute("SELECT 1 / 0");
            case "fetch" -> {
                statement.setFetchSize(1);
                rows(statement.executeQuery("SELECT 1 / (3 - n) FROM generate_series(1, 3) AS n"));
            }
            case "savepoint" -> {
                Savepoint first = connection.setSavepoint();
                Savepoint second = connection.setSavepoint();
                connection.rollback(first);
                connection.rollback(second);
            }
            default -> {
                ResultSet result = statement.executeQuery("SELECT 1::oid");
                result.next();
                result.getBlob(1).length();
            }
        }
    }

    @Test
    void anOpenTransactionGoesThroughWithoutALease() throws Exception {
        Application application = start();
        scope.begin(INSERT);
        try (Connection connection = application.begin(TRANSACTION_READ_COMMITTED)) {
            find(connection, "old");
            assertThat(find(connection, "absent")).isEmpty();
            assertThat(application.counted(Verdict.NO_LEASE)).isOne();
        }
    }

    @Test
    void theRolesDefaultIsolationCounts() throws Exception {
        String role = "ALTER ROLE app IN DATABASE " + PostgresServer.database(database.url());
        database.execute(role + " SET default_transaction_isolation = 'repeatable read'");
        try (Connection connection = start().connect()) {
            assertThat(connection.getTransactionIsolation()).isEqualTo(TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            assertThat(find(connection, "new")).isEmpty();
            database.execute(INSERT);
            assertThat(outcome(() -> find(connection, "new"))).isEqualTo("SQLState 40001");
        } finally {
            database.execute(role + " RESET ALL");
        }
    }

    @Test
    void aChosenLevelHoldsOnANewConnectionWithAnotherDefault() throws Exception {
        Application application = start();
        String role = "ALTER ROLE app IN DATABASE " + PostgresServer.database(database.url());
        database.execute(role + " SET default_transaction_isolation = 'serializable'");
        application.pool.getHikariPoolMXBean().softEvictConnections();
        try (Connection connection = application.begin(TRANSACTION_READ_COMMITTED)) {
            assertThat(query(connection, "SHOW transaction_isolation")).containsExactly("read committed");
        } finally {
            database.execute(role + " RESET ALL");
        }
    }
}
