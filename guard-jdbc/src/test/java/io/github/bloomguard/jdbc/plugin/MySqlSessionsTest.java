package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.COUNT;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.Dialect;
import io.github.bloomguard.jdbc.internal.mysql.MySqlDialect;
import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;
import io.github.bloomguard.servers.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlSessionsTest extends SessionsContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("&allowMultiQueries=true");
    }

    @BeforeAll
    void createRoutines() throws SQLException {
        String hide = "CREATE TEMPORARY TABLE product AS SELECT 'theirs' AS sku, 7 AS qty";
        database.execute(
                "CREATE PROCEDURE hide_by_call() " + hide,
                "CREATE FUNCTION initcap() RETURNS int BEGIN " + hide + "; RETURN 1; END");
    }

    @Override
    Stream<String> lastingSwitches() {
        return Stream.of(
                "CALL hide_by_call()",
                "USE " + otherSchema(),
                "SELECT 1; USE " + otherSchema(),
                "SELECT 1 # '\n; USE " + otherSchema() + " # '",
                "/*!40000 USE " + otherSchema() + " */",
                "SELECT initcap()",
                "CREATE TEMPORARY TABLE product AS SELECT * FROM " + otherSchema() + ".product");
    }

    @Override
    Stream<String> lastingIsolation() {
        return Stream.of(
                "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE",
                "SET LOCAL TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
    }

    @Override
    void switchSchema(Connection connection) throws SQLException {
        connection.setCatalog(otherSchema());
    }

    Stream<String> lastingSettings() {
        Stream<String> both = Stream.of(
                "SET NAMES latin1",
                "SET character_set_connection = ascii",
                "SET sql_mode = 'ANSI_QUOTES'",
                "SET sql_select_limit = 0",
                "SET completion_type = CHAIN",
                "SET autocommit = 0",
                "SET SESSION TRANSACTION READ ONLY",
                "LOCK TABLES " + otherSchema() + ".product READ",
                "XA START 'left open'");
        return Stream.concat(
                both,
                MySqlServer.isMariaDb() ? Stream.of("SET system_versioning_asof = '2020-01-01'") : Stream.empty());
    }

    @ParameterizedTest
    @MethodSource("lastingSettings")
    void aSettingThatStaysOnTheConnectionStopsAnswers(String sql) throws Exception {
        Application application = start(ComparingFixture::keepConnections);
        application.learn(COUNT, "absent");
        long answered = application.counted(Verdict.ABSENT);
        assertSame(application, source -> {
            try (Connection connection = source.getConnection()) {
                attempt("set", () -> execute(connection, sql));
                see("its own lookup", () -> query(connection, COUNT, "absent"));
            }
            see("the next borrower", () -> query(source, COUNT, "absent"));
        });
        assertThat(application.counted(Verdict.ABSENT)).isEqualTo(answered);
    }

    @Test
    void anotherRoleStopsAnswers() throws Exception {
        String role = "clerk" + ownSchema();
        MySqlServer.shared().execute("CREATE ROLE " + role, "GRANT " + role + " TO " + MySqlServer.APP);
        try {
            Application application = start();
            try (Connection connection = application.connect()) {
                execute(connection, "SET ROLE " + role);
            }
            find(application.dataSource, "absent");
            assertThat(application.counted(Verdict.SESSION_STATE)).isOne();
        } finally {
            MySqlServer.shared().execute("DROP ROLE " + role);
        }
    }

    /** Such a user may not see how the real table is defined. */
    @Test
    void aTemporaryTableIsSeenByAUserWithRightsOnColumnsAlone() throws Exception {
        String user = "reader" + ownSchema();
        MySqlServer.shared()
                .execute(
                        "CREATE USER " + user,
                        "GRANT SELECT (sku, qty) ON " + ownSchema() + ".product TO " + user,
                        "GRANT CREATE TEMPORARY TABLES ON " + ownSchema() + ".* TO " + user);
        Connection reader = scope.closeLater(
                        new TestDatabase(MySqlServer.shared().url(ownSchema(), user)))
                .connect();
        List<TableName> guarded = List.of(new TableName(ownSchema(), "product"));
        HikariDataSource pool = pool(settings -> {});
        try (Connection borrowed = pool.getConnection();
                Dialect dialect = MySqlDialect.open(pool, borrowed, false)) {
            assertThat(dialect.sessionOf(reader, guarded).temporaryTables()).isEmpty();
            execute(reader, "CREATE TEMPORARY TABLE product (sku int)");
            assertThat(dialect.sessionOf(reader, guarded).temporaryTables()).containsExactly("product");
        }
    }

    @Test
    void readingASessionDoesNotWaitForALockedTable() throws Exception {
        Application application = start();
        execute(scope.connect(), "LOCK TABLES product WRITE");
        try (Connection connection = application.connect()) {
            execute(connection, "SET lock_wait_timeout = 1");
        }
        try (Connection connection = application.connect()) {
            assertThat(application.guards.transactionOf(connection)).isEqualTo(Transaction.NONE);
        }
    }

    Stream<String> obstacles() {
        return Stream.of(
                "SET NAMES utf8mb3",
                "SET sql_mode = '" + (MySqlServer.isMariaDb() ? "ORACLE" : "PAD_CHAR_TO_FULL_LENGTH") + "'",
                "SET completion_type = CHAIN");
    }

    @ParameterizedTest
    @MethodSource("obstacles")
    void aPoolThatStartsEverySessionSoIsNeverAnswered(String sql) throws Exception {
        Application application = new Application(scope, pool(pool -> pool.setConnectionInitSql(sql)));
        assertThat(application.guards.transactionOf(scope.closeLater(application.connect())))
                .isEqualTo(Transaction.OPAQUE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readingASessionLeavesNoSnapshot(boolean autoCommit) throws Exception {
        Application application = start(pool -> pool.setAutoCommit(autoCommit));
        try (Connection connection = application.connect()) {
            execute(connection, "SET @changed = 1");
            connection.setAutoCommit(true);
            connection.setAutoCommit(autoCommit);
        }
        database.execute(INSERT);
        int borrows = application.borrows();
        assertThat(find(application.dataSource, "absent")).isEmpty();
        assertThat(application.borrows()).isEqualTo(borrows);
        assertThat(find(application.dataSource, "new")).containsExactly("new 2");
    }

    @Test
    void theStatementsOfFrameworksLeaveASessionAnswered() throws Exception {
        Application application = start();
        long answered = application.counted(Verdict.ABSENT);
        try (Connection connection = application.connect()) {
            execute(
                    connection,
                    "INSERT INTO `product` (`sku`, qty) VALUES ('old', 1) ON DUPLICATE KEY UPDATE qty = VALUES(qty) + 1",
                    "REPLACE INTO product (sku, qty) VALUE ('new', IFNULL(NULL, 2))",
                    "SELECT LAST_INSERT_ID(), DATE_FORMAT(NOW(), '%Y') FROM product FORCE INDEX (sku) LIMIT 0, 1");
            assertThat(find(connection, "absent")).isEmpty();
        }
        assertThat(application.counted(Verdict.ABSENT)).isEqualTo(answered + 1);
    }

    /** A guard with max-staleness waits for a sync after each commit that is counted. */
    @ParameterizedTest
    @ValueSource(strings = {"REPLACE product (sku) VALUES ('new')", "TRUNCATE product", "CREATE TABLE made (a int)"})
    void aWriteIsCountedWhenItCommits(String sql) throws Exception {
        Application application = start();
        JdbcPlugin plugin = application.dataSource.unwrap(JdbcPlugin.class);
        try (Connection connection = application.connect()) {
            // The others commit what is open.
            connection.setAutoCommit(sql.startsWith("REPLACE"));
            long before = plugin.commits();
            connection.createStatement().execute(sql);
            assertThat(plugin.commits()).isGreaterThan(before);
        }
    }
}
