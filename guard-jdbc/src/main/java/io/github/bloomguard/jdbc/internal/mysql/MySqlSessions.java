package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.jdbc.internal.dialect.SessionState;
import io.github.bloomguard.jdbc.internal.dialect.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** How the sessions of MySQL and MariaDB are opened and read. */
final class MySqlSessions implements Sessions {
    private final Server server;
    private final ClientDriver driver;

    MySqlSessions(Server server, ClientDriver driver) {
        this.server = server;
        this.driver = driver;
    }

    @Override
    public Connection physical(Connection pooled) throws SQLException {
        return driver.physical(pooled);
    }

    @Override
    public boolean hasOpenWrites(Connection physical) throws SQLException {
        return driver.isInTransaction(physical);
    }

    /** The guards keep a connection and change its session, so they never borrow the application's for long. */
    @Override
    public DataSource loginsLike(DataSource pool, Connection physical) {
        return new Logins(pool, physical, driver);
    }

    @Override
    public Map<String, String> loginTimeouts(String url, Duration limit) {
        String millis = Long.toString(limit.toMillis());
        return Map.of("connectTimeout", millis, "socketTimeout", millis);
    }

    SessionState stateOf(Connection physical) throws SQLException {
        return Rows.one(
                physical,
                "SELECT DATABASE(), CURRENT_USER(), "
                        + (server.isMariaDb() ? "@@tx_isolation" : "@@transaction_isolation"),
                row -> new SessionState(
                        Arrays.asList(row.getString(1), row.getString(2), row.getString(3)), List.of()));
    }
}
