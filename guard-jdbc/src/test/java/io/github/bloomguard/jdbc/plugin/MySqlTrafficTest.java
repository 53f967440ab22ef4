package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.MySqlServer;
import io.github.bloomguard.servers.MySqlTap;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class MySqlTrafficTest extends TrafficContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("");
    }

    private final MySqlTap tap = new MySqlTap(MySqlServer.shared());

    @AfterAll
    void closeTap() {
        tap.close();
    }

    @Override
    String countedUrl() {
        return tap.url(database.url());
    }

    /** The guards' own connections go through the tap too. */
    private int counted;

    @Override
    Application start(Consumer<HikariDataSource> settings) throws InterruptedException {
        Application application = super.start(settings);
        countStatementsOf(application.pool);
        return application;
    }

    private void countStatementsOf(HikariDataSource pool) {
        try {
            counted = Integer.parseInt(query(pool, "SELECT CONNECTION_ID()").get(0));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    List<String> takeStatements() {
        return tap.takeStatementsOf(counted);
    }

    @Test
    void aPresentKeyCostsWhatItDoesUnguarded() throws Exception {
        List<String> guarded = sentForAPresentKey(start(pool -> pool.setJdbcUrl(countedUrl())).dataSource);
        HikariDataSource bare = pool(pool -> pool.setJdbcUrl(countedUrl()));
        countStatementsOf(bare);
        assertThat(guarded).hasSizeGreaterThan(3).isEqualTo(sentForAPresentKey(bare));
    }

    private List<String> sentForAPresentKey(DataSource source) throws SQLException {
        takeStatements();
        find(source, "old");
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            find(connection, "old");
            connection.commit();
            connection.setAutoCommit(true);
        }
        return takeStatements();
    }

    @Test
    void aConnectionThatIsHeldOutsideAutocommitSendsNothing() throws Exception {
        Application application = start(pool -> {
            pool.setJdbcUrl(countedUrl());
            pool.setAutoCommit(false);
        });
        try (Connection connection = application.connect()) {
            execute(connection, INSERT);
            connection.commit();
            assertThat(takeStatements()).contains(INSERT);
            lookUpInEachKindOfTransaction(connection, "absent");
            assertThat(takeStatements()).isEmpty();
        }
    }
}
