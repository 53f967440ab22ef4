package io.github.bloomguard.jdbc.internal.mysql;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Logs in as a connection of the application's pool has. The superclass only fills in the rest of the interface. */
final class Logins extends HikariDataSource {
    private static final String ACCESS_DENIED = "28000";

    private final DataSource pool;
    private final ClientDriver driver;
    private volatile Connection model;

    Logins(DataSource pool, Connection physical, ClientDriver driver) {
        this.pool = pool;
        this.driver = driver;
        this.model = physical;
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            return driver.loginLike(model);
        } catch (SQLException e) {
            if (ACCESS_DENIED.equals(e.getSQLState())) {
                // The password may have been rotated, and the next try takes the pool's new one.
                try (Connection fresh = pool.getConnection()) {
                    model = driver.physical(fresh);
                }
            }
            throw e;
        }
    }
}
