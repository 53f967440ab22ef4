package io.github.bloomguard.jdbc.internal.dialect;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.util.Credentials;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import javax.sql.DataSource;

/** The guards' own connections, which an application that has drained its pool cannot take from them. */
final class OwnPool implements Connections {
    /** Three for syncs, and one each for a scan, a confirming query, and pruning or ending a lease. */
    static final int SIZE = 6;

    private static final Duration WAIT = Duration.ofSeconds(2);
    private static final Duration SPARE_AFTER = Duration.ofSeconds(30);

    private final HikariPool pool;
    private volatile boolean closed;

    private OwnPool(HikariConfig config, Sessions sessions) throws SQLException {
        config.setPoolName("bloom-guard");
        config.setMinimumIdle(1);
        config.setMaximumPoolSize(SIZE);
        config.setIdleTimeout(SPARE_AFTER.toMillis());
        config.setValidationTimeout(1_000);
        // Logs in once now, and starts even if that fails.
        config.setInitializationFailTimeout(0);
        config.setAutoCommit(true);
        config.setReadOnly(false);
        // Setting a level would be session state, which a pooling proxy hands on to other clients.
        config.setTransactionIsolation(null);
        config.setConnectionInitSql(sessions.initialSql(config.getConnectionInitSql()));
        config.validate();
        try {
            this.pool = new HikariPool(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    /** Logs in with the settings of the application's pool. */
    static OwnPool like(HikariDataSource original, Sessions sessions) throws SQLException {
        HikariConfig copy = new HikariConfig() {
            /** Follows a password that is rotated while the application runs. */
            @Override
            public Credentials getCredentials() {
                return original.getCredentials();
            }

            @Override
            public Properties getDataSourceProperties() {
                // The original's object is shared with this copy, and must not change.
                Properties properties = new Properties();
                properties.putAll(original.getDataSourceProperties());
                properties.putAll(sessions.loginTimeouts(String.valueOf(getJdbcUrl()), WAIT));
                return properties;
            }
        };
        original.copyStateTo(copy);
        copy.setMetricsTrackerFactory(null);
        copy.setMetricRegistry(null);
        copy.setHealthCheckRegistry(null);
        copy.setRegisterMbeans(false);
        copy.setLeakDetectionThreshold(0);
        return new OwnPool(copy, sessions);
    }

    /** Pools the connections of a data source that logs in for each. */
    static OwnPool over(DataSource unpooled, Sessions sessions) throws SQLException {
        HikariConfig config = new HikariConfig();
        // Hides all else of the data source, whose login time-out HikariCP would set.
        config.setDataSource(new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return unpooled.getConnection();
            }

            @Override
            public int getLoginTimeout() {
                return (int) WAIT.toSeconds();
            }
        });
        return new OwnPool(config, sessions);
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (closed) {
            throw new SQLException("The guards are closed");
        }
        // The configured time-out is left alone, since HikariCP also makes it the whole JVM's login time-out.
        return pool.getConnection(WAIT.toMillis());
    }

    @Override
    public boolean hasIdle() {
        return pool.getIdleConnections() > 0;
    }

    @Override
    public void discard(Connection connection) {
        pool.evictConnection(connection);
    }

    @Override
    public void refresh() {
        pool.softEvictConnections();
    }

    @Override
    public void close() {
        closed = true;
        try {
            pool.shutdown();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
