package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresSessionsTest extends SessionsContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }

    /** The schema named after a role comes first in its search path. */
    @BeforeAll
    void createFunctionsAndRole() throws SQLException {
        database.execute(
                "CREATE FUNCTION switch_schema() RETURNS text RETURN set_config('search_path', 'other', false)",
                "CREATE PROCEDURE switch_by_call() LANGUAGE sql AS 'SET search_path = other'");
        TestDatabase admin = new TestDatabase(PostgresServer.shared().adminUrl(database.url()));
        database.closeLater(admin)
                .execute(
                        "CREATE ROLE other ROLE app",
                        "GRANT USAGE ON SCHEMA other TO other",
                        "GRANT SELECT ON other.product TO other");
    }

    @Override
    Stream<String> lastingSwitches() {
        return Stream.of(
                "SET search_path = other",
                "SELECT 1; SET SCHEMA 'other'",
                "SELECT set_config('search_path', 'other', false)",
                "UPDATE pg_settings SET setting = 'other' WHERE name = 'search_path'",
                "SET ROLE other",
                "SELECT switch_schema()",
                "CALL switch_by_call()",
                "DO $$ BEGIN SET search_path = other; END $$",
                "PREPARE switch AS SELECT switch_schema(); EXECUTE switch",
                "BEGIN; SET LOCAL search_path = other",
                "CREATE TEMPORARY TABLE product AS TABLE other.product",
                "DO $$ BEGIN CREATE TEMPORARY TABLE product AS TABLE other.product; END $$");
    }

    @Override
    Stream<String> lastingIsolation() {
        return Stream.of("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET LOCAL search_path = other", "SELECT set_config('search_path', 'other', true)"})
    void aLocalSwitchCountsInItsTransactionAlone(String sql) throws Exception {
        Application application = start();
        try (Connection connection = application.begin(TRANSACTION_READ_COMMITTED)) {
            execute(connection, sql);
            application.awaitLease();
            assertThat(find(connection, "theirs")).containsExactly("theirs 7");
            connection.commit();
        }
        int borrows = application.borrows();
        assertThat(find(application.dataSource, "theirs")).isEmpty();
        assertThat(application.borrows()).isEqualTo(borrows);
    }

    @Test
    void aSwitchThatThePoolsRollbackBringsBackIsSeen() throws Exception {
        Application application = start();
        try (Connection connection = application.connect()) {
            execute(connection, "SET search_path = other");
            connection.setAutoCommit(false);
            execute(connection, "RESET search_path");
        }
        assertThat(find(application.dataSource, "theirs")).containsExactly("theirs 7");
    }

    @Test
    void whatIsLearnedBeforeDdlCommitsIsForgotten() throws Exception {
        database.execute("CREATE TABLE shelf (sku varchar(40))");
        Application application = start(pool -> pool.setMaximumPoolSize(2));
        String sql = "SELECT 1 FROM product p JOIN shelf s ON s.sku = p.sku WHERE p.sku = ?";
        try (Connection migration = application.begin(TRANSACTION_READ_COMMITTED)) {
            execute(migration, "REVOKE SELECT ON shelf FROM app");
            application.learn(sql, "absent");
            migration.commit();
            assertThat(outcome(() -> query(application.dataSource, sql, "absent")))
                    .isEqualTo("SQLState 42501");
        }
    }
}
