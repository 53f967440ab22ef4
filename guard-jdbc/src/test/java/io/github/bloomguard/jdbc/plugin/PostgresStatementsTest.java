package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class PostgresStatementsTest extends StatementsContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }

    @Override
    String endlessQuery() {
        return "SELECT pg_sleep(30)";
    }

    @Override
    String runningQueries() {
        return "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query = ?";
    }

    @Override
    String lobColumns() {
        return "scan oid, words text";
    }

    @Test
    void closingAConnectionStopsTheQueryThatAnotherThreadRunsOnIt() throws Exception {
        Application application = start();
        Connection connection = application.connect();
        FutureTask<String> running = new FutureTask<>(() -> outcome(() -> query(connection, endlessQuery())));
        new Thread(running).start();
        awaitEndlessQuery();
        connection.close();
        assertThat(running.get()).isEqualTo("SQLState 57014");
    }

    @Test
    void warningsBelongToTheLatestExecution() throws Exception {
        Application application = start();
        String literal = "SELECT sku FROM product WHERE sku = 'absent'";
        application.learn(literal);
        String warning = "SELECT 1 AS " + "long".repeat(20);
        assertSameOnAConnection(application, connection -> {
            Statement statement = connection.createStatement();
            statement.execute(warning);
            assertThat(statement.getWarnings().getSQLState()).isEqualTo("42622");
            statement.execute(literal);
            see("after a lookup", statement::getWarnings);
            statement.execute(warning);
            statement.clearWarnings();
            see("cleared", statement::getWarnings);
        });
    }
}
