package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static io.github.bloomguard.jdbc.plugin.Queries.rows;
import static java.sql.Connection.TRANSACTION_READ_UNCOMMITTED;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection of a wrapped pool does what one of the bare pool does. */
abstract class ConnectionsContract extends ComparingFixture {

    abstract Class<?> driverConnection();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void commitsRollbacksAndSavepoints(boolean poolAutoCommit) throws Exception {
        Application application = start(pool -> {
            pool.setAutoCommit(poolAutoCommit);
            keepConnections(pool);
        });
        assertSame(application, source -> {
            try (Connection connection = source.getConnection()) {
                see("autocommit", connection::getAutoCommit);
                attempt("commit", connection::commit);
                attempt("rollback", connection::rollback);
                connection.setAutoCommit(false);
                see("before", () -> find(connection, "new"));
                Savepoint empty = connection.setSavepoint();
                execute(connection, INSERT);
                see("written", () -> find(connection, "new"));
                connection.rollback(empty);
                see("undone", () -> find(connection, "new"));
                execute(connection, INSERT);
                connection.releaseSavepoint(connection.setSavepoint("named"));
                connection.setAutoCommit(true);
                see("the switch commits", () -> find(scope.connect(), "new"));
                connection.setAutoCommit(false);
                execute(connection, "DELETE FROM product");
            }
            see("closing rolls back", () -> find(source, "new"));
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void settingsApplyAndDoNotOutliveTheConnection(boolean poolAutoCommit) throws Exception {
        Application application = start(pool -> {
            pool.setAutoCommit(poolAutoCommit);
            keepConnections(pool);
        });
        assertSame(application, source -> {
            for (int level : new int[] {TRANSACTION_SERIALIZABLE, TRANSACTION_READ_UNCOMMITTED, 99}) {
                try (Connection connection = source.getConnection()) {
                    seeSettings(connection);
                    connection.setReadOnly(true);
                    attempt("level " + level, () -> connection.setTransactionIsolation(level));
                    connection.setAutoCommit(false);
                    seeSettings(connection);
                    attempt("write", () -> execute(connection, INSERT));
                    connection.rollback();
                    find(connection, "old");
                    seeSettings(connection);
                }
            }
            try (Connection connection = source.getConnection()) {
                attempt("write", () -> execute(connection, INSERT));
                seeSettings(connection);
            }
        });
    }

    private void seeSettings(Connection connection) {
        see("autocommit", connection::getAutoCommit);
        see("read-only", connection::isReadOnly);
        see("isolation", connection::getTransactionIsolation);
        see("holdability", connection::getHoldability);
        see("warnings", connection::getWarnings);
    }

    @Test
    void theDriversObjectsAndThePoolAreUnwrapped() throws Exception {
        assertSame(start(), source -> {
            see("is a pool", () -> source.isWrapperFor(HikariDataSource.class));
            see("the pool", () -> source.unwrap(HikariDataSource.class).getMaximumPoolSize());
            see("is a text", () -> source.isWrapperFor(String.class));
            for (Class<?> type : List.of(driverConnection(), PreparedStatement.class, ResultSet.class, String.class)) {
                try (Connection connection = source.getConnection()) {
                    PreparedStatement statement = connection.prepareStatement(FIND);
                    statement.setString(1, "absent");
                    for (java.sql.Wrapper wrapper : List.of(statement.executeQuery(), statement, connection)) {
                        see("wraps " + type, () -> wrapper.isWrapperFor(type));
                        see("unwraps " + type, () -> wrapper.unwrap(type).getClass());
                    }
                }
            }
        });
    }

    @Test
    void theDatabasesMetadataIsTheDrivers() throws Exception {
        assertSameOnAConnection(start(), connection -> {
            DatabaseMetaData metadata = connection.getMetaData();
            for (int round = 0; round < 2; round++) {
                see("product", metadata::getDatabaseProductName);
                see("batches", metadata::supportsBatchUpdates);
                see("schemas", () -> rows(metadata.getSchemas()));
            }
            see("schema", connection::getSchema);
            see("catalog", connection::getCatalog);
        });
    }

    @Test
    void anAbortedConnectionGoesBackToThePool() throws Exception {
        assertSameOnAConnection(start(), connection -> {
            find(connection, "old");
            connection.abort(Runnable::run);
            see("afterwards", () -> find(connection, "absent"));
        });
    }

    @Test
    void abortingAConnectionThatWasNeverBorrowedClosesIt() throws Exception {
        Application application = start();
        int borrows = application.borrows();
        try (Connection connection = application.connect()) {
            connection.abort(Runnable::run);
            assertThat(connection.isClosed()).isTrue();
            assertThat(outcome(() -> find(connection, "absent"))).isEqualTo("SQLState 08003");
        }
        assertThat(application.borrows()).isEqualTo(borrows);
    }

    @Test
    void aConnectionThatIsClosedWhileItWaitsForThePoolKeepsNothing() throws Exception {
        Application application = start();
        Connection waiting = application.connect();
        waiting.setAutoCommit(false);
        waiting.commit();
        FutureTask<String> lookup = new FutureTask<>(() -> outcome(() -> find(waiting, "old")));
        try (Connection only = application.pool.getConnection()) {
            new Thread(lookup).start();
            soon().until(() -> application.pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 1);
            waiting.close();
        }
        assertThat(lookup.get()).isEqualTo("SQLState 08003");
    }

    @Test
    void theDataSourceOutlivesItsGuards() throws Exception {
        Application application = start();
        try (Connection held = application.connect()) {
            application.guards.close();
            database.execute(INSERT);
            assertThat(find(held, "new")).containsExactly("new 2");
        }
        assertThat(find(application.dataSource, "new")).containsExactly("new 2");
    }

    static void assertHealthChecksFail(DataSource source) {
        assertThatThrownBy(() -> source.getConnection().close()).isInstanceOf(SQLException.class);
        assertThat(outcome(() -> {
                    try (Connection connection = source.getConnection()) {
                        return connection.isValid(1);
                    }
                }))
                .isNotEqualTo("[true]");
    }
}
