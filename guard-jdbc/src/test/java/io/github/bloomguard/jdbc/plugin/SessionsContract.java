package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static io.github.bloomguard.jdbc.plugin.Queries.rows;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lookups after a statement that has changed its session, or the catalog. */
abstract class SessionsContract extends ComparingFixture {

    /** Texts after which the name {@code product} leads to a table with the key "theirs", for as long as the session lasts. */
    abstract Stream<String> lastingSwitches();

    /** Texts after which the session's transactions are SERIALIZABLE. */
    abstract Stream<String> lastingIsolation();

    /** Switches by the call that JDBC has for it. */
    void switchSchema(Connection connection) throws SQLException {
        connection.setSchema(otherSchema());
    }

    @ParameterizedTest
    @MethodSource("lastingSwitches")
    void aSwitchCountsOnItsConnectionAndForTheNextBorrower(String sql) throws Exception {
        assertSwitches(start(), connection -> execute(connection, sql));
    }

    @ParameterizedTest
    @ValueSource(strings = {"setSchema", "unwrap", "batch", "prepared", "callable"})
    void soDoesOneByAnyOtherWay(String way) throws Exception {
        String sql = lastingSwitches().findFirst().orElseThrow();
        assertSwitches(start(), connection -> {
            switch (way) {
                case "setSchema" -> switchSchema(connection);
                case "unwrap" -> execute(connection.unwrap(Connection.class), sql);
                case "prepared" -> connection.prepareStatement(sql).executeUpdate();
                case "callable" -> connection.prepareCall(sql).execute();
                default -> {
                    Statement statement = connection.createStatement();
                    statement.addBatch(sql);
                    statement.executeBatch();
                }
            }
        });
    }

    static void assertSwitches(Application application, ConnectionScript change) throws Exception {
        try (Connection connection = application.connect()) {
            change.run(connection);
            assertThat(find(connection, "theirs")).containsExactly("theirs 7");
        }
        assertThat(find(application.dataSource, "theirs"))
                .as("the next borrower")
                .containsExactly("theirs 7");
        try (Connection connection = application.connect()) {
            assertThat(application.guards.transactionOf(connection)).isEqualTo(Transaction.OPAQUE);
        }
    }

    @Test
    void answersResumeOnceThePoolHasDroppedTheConnection() throws Exception {
        Application application = start();
        assertSwitches(application, this::switchSchema);
        application.pool.getHikariPoolMXBean().softEvictConnections();
        application.learn(FIND, "theirs");
        assertThat(find(application.dataSource, "theirs")).isEmpty();
    }

    @Test
    void aCallThatChangesNothingStopsAnswersOnlyUntilItsConnectionIsClosed() throws Exception {
        Application application = start();
        try (Connection connection = application.connect()) {
            query(connection, "SELECT sqrt(4)");
            find(connection, "absent");
            assertThat(application.counted(Verdict.SESSION_STATE)).isOne();
        }
        int borrows = application.borrows();
        assertThat(find(application.dataSource, "absent")).isEmpty();
        assertThat(application.borrows()).isEqualTo(borrows);
    }

    @Test
    void aStatementThatWasPreparedBeforeASwitchMeansWhatTheDriverMakesOfIt() throws Exception {
        assertSameOnAConnection(start(), connection -> {
            PreparedStatement statement = connection.prepareStatement(FIND);
            switchSchema(connection);
            statement.setString(1, "theirs");
            see("rows", () -> rows(statement.executeQuery()));
        });
    }

    @ParameterizedTest
    @MethodSource("lastingIsolation")
    void anIsolationThatStaysOnTheConnectionIsSeenAndCanBeSetBack(String sql) throws Exception {
        Application application = start();
        long answered = application.counted(Verdict.ABSENT);
        assertSame(application, source -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, sql);
            }
            try (Connection connection = source.getConnection()) {
                see("inherited", connection::getTransactionIsolation);
                see("rows", () -> find(connection, "absent"));
            }
            try (Connection connection = source.getConnection()) {
                connection.setTransactionIsolation(TRANSACTION_READ_COMMITTED);
                see("rows", () -> find(connection, "old"));
                see("chosen", connection::getTransactionIsolation);
            }
        });
        assertThat(application.counted(Verdict.ABSENT)).isEqualTo(answered);
    }

    @Test
    void aTransactionThatIsBegunAsTextAndLeftOpenIsNeitherCommittedNorOverlooked() throws Exception {
        assertSame(start(), source -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, "BEGIN", INSERT);
                see("its own write", () -> find(connection, "new"));
            }
            see("the next borrower", () -> find(source, "new"));
            see("another session", () -> find(scope.connect(), "new"));
            try (Connection connection = source.getConnection()) {
                execute(connection, "ROLLBACK");
                see("rolled back", () -> find(connection, "new"));
            }
        });
    }

    @Test
    void readingASessionCommitsNothingThatThePoolWouldRollBack() throws Exception {
        assertSame(start(pool -> pool.setAutoCommit(false)), source -> {
            try (Connection connection = source.getConnection()) {
                Connection driver = connection.unwrap(Connection.class);
                connection.commit();
                execute(driver, INSERT);
            }
            see("another session", () -> find(scope.connect(), "new"));
            try (Connection connection = source.getConnection()) {
                see("the next borrower", () -> find(connection, "new"));
                connection.rollback();
            }
            see("rolled back", () -> find(source, "new"));
        });
    }

    @Test
    void aStatementThatDdlHasMadeInvalidFails() throws Exception {
        database.execute("CREATE TABLE stock (sku varchar(40), shelf int)");
        Application application = start();
        String sql = "SELECT s.shelf FROM product p JOIN stock s ON s.sku = p.sku WHERE p.sku = ?";
        application.learn(sql, "absent");
        try (Connection connection = application.connect()) {
            execute(connection, "ALTER TABLE stock DROP COLUMN shelf");
        }
        assertThat(outcome(() -> query(application.dataSource, sql, "absent")))
                .startsWith("SQLState 42")
                .isEqualTo(outcome(() -> query(application.pool, sql, "absent")));
    }

    @Test
    void aViewThatIsReplacedGivesItsNewColumns() throws Exception {
        database.execute("CREATE VIEW sizes AS SELECT 1 AS a");
        Application application = start();
        String sql = "SELECT v.* FROM product p, sizes v WHERE p.sku = ?";
        application.learn(sql, "absent");
        try (Connection connection = application.connect()) {
            execute(connection, "CREATE OR REPLACE VIEW sizes AS SELECT 1 AS a, 2 AS b");
        }
        try (Connection connection = application.connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, "absent");
            assertThat(statement.executeQuery().getMetaData().getColumnCount()).isEqualTo(2);
        }
    }

    @Test
    void ddlCountsOnAConnectionThatIsOlderThanTheLatestGuard() throws Exception {
        database.execute("CREATE TABLE brand (name varchar(40), logo int)");
        Application application = start();
        String sql = "SELECT logo FROM brand WHERE name = ?";
        try (Connection older = application.connect()) {
            application.guard(application.guards.resolve("brand", List.of("name")));
            application.learn(sql, "absent");
            execute(older, "ALTER TABLE brand RENAME COLUMN logo TO icon");
        }
        assertThat(outcome(() -> query(application.dataSource, sql, "absent"))).startsWith("SQLState 42");
    }
}
