package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.COUNT;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an absent lookup costs, as the pool and the database count it. */
abstract class TrafficContract extends PluginFixture {
    private static final int LOOKUPS = 20;

    /** The URL by which the application's statements are counted. */
    abstract String countedUrl();

    /** Returns the application's statements since the last call. */
    abstract List<String> takeStatements() throws SQLException;

    @ParameterizedTest(name = "busy table {0}, pool in autocommit {1}")
    @CsvSource({"false, true", "true, true", "false, false"})
    void anAbsentLookupSendsAndBorrowsNothing(boolean busy, boolean autoCommit) throws Exception {
        Application application = start(pool -> {
            pool.setJdbcUrl(countedUrl());
            pool.setAutoCommit(autoCommit);
        });
        application.learn(COUNT, "absent");
        takeStatements();
        int borrows = application.borrows();
        for (int lookup = 0; lookup < LOOKUPS; lookup++) {
            if (busy) {
                database.execute("INSERT INTO product (sku) VALUES ('busy-" + lookup + "')");
            }
            assertThat(query(application.dataSource, COUNT, "absent-" + lookup)).containsExactly("0");
            try (Connection connection = application.connect()) {
                lookUpInEachKindOfTransaction(connection, "absent-" + lookup);
            }
        }
        assertThat(takeStatements()).isEmpty();
        assertThat(application.borrows()).isEqualTo(borrows);

        assertThat(find(application.dataSource, "old")).hasSize(1);
        assertThat(takeStatements()).anyMatch(sql -> sql.contains("FROM product"));
        assertThat(application.borrows()).isEqualTo(borrows + 1);
    }

    @Test
    void aWriterThatHoldsItsTransactionOpenChangesNothing() throws Exception {
        Application application = start(pool -> pool.setJdbcUrl(countedUrl()));
        scope.begin(INSERT);
        takeStatements();
        try (Connection connection = application.connect()) {
            lookUpInEachKindOfTransaction(connection, "absent");
        }
        assertThat(takeStatements()).isEmpty();
    }

    @Test
    void aConnectionThatIsHeldBetweenTransactionsSendsNothing() throws Exception {
        Application application = start(pool -> pool.setJdbcUrl(countedUrl()));
        takeStatements();
        try (Connection connection = application.connect()) {
            connection.setAutoCommit(false);
            execute(connection, INSERT);
            connection.commit();
            connection.setAutoCommit(true);
            assertThat(takeStatements()).contains(INSERT);
            lookUpInEachKindOfTransaction(connection, "absent");
            assertThat(find(connection, "absent")).isEmpty();
        }
        assertThat(takeStatements()).isEmpty();
    }

    /** Makes the calls that Spring's transaction managers make. */
    static void lookUpInEachKindOfTransaction(Connection connection, String sku) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        for (int isolation : new int[] {TRANSACTION_READ_COMMITTED, TRANSACTION_REPEATABLE_READ}) {
            for (boolean readOnly : new boolean[] {true, false}) {
                int usual = connection.getTransactionIsolation();
                connection.setReadOnly(readOnly);
                connection.setTransactionIsolation(isolation);
                connection.setAutoCommit(false);
                assertThat(find(connection, sku)).isEmpty();
                if (readOnly) {
                    connection.commit();
                } else {
                    connection.rollback();
                }
                connection.setAutoCommit(autoCommit);
                connection.setTransactionIsolation(usual);
                connection.setReadOnly(false);
                connection.clearWarnings();
            }
        }
    }
}
