package io.github.bloomguard.jdbc.internal.dialect;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.util.Credentials;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The guards' own connections, which an application that has drained its pool cannot take from them. The settings are
 * copied from a HikariCP pool; from any other data source, connections are borrowed and one is kept.
 */
public final class OwnPool implements AutoCloseable {
    /** One each for syncs, a scan, and pruning or ending a lease. */
    private static final int SIZE = 3;

    private static final long WAIT_MS = 2_000;

    private final DataSource application;
    private final LoginTimeouts loginTimeouts;
    private @Nullable HikariDataSource pool;
    private boolean closed;

    /** Gives the driver properties that limit a login, for a driver that would otherwise wait for ever. */
    @FunctionalInterface
    public interface LoginTimeouts {
        Map<String, String> of(String jdbcUrl, Duration limit);
    }

    public OwnPool(DataSource application, LoginTimeouts loginTimeouts) {
        this.application = application;
        this.loginTimeouts = loginTimeouts;
    }

    /** Returns a connection in autocommit mode, at whatever isolation level the server gives it. */
    public Connection getConnection() throws SQLException {
        HikariDataSource current = current();
        try {
            // The configured time-out is left alone, since HikariCP also makes it the whole JVM's login time-out.
            return current.getHikariPoolMXBean() instanceof HikariPool started
                    ? started.getConnection(WAIT_MS)
                    : current.getConnection();
        } catch (SQLTransientConnectionException unreachable) {
            // A running pool backs off for up to 5 s between attempts. A new one connects the moment it is asked.
            discard(current);
            throw unreachable;
        } finally {
            if (isClosed()) {
                current.close();
            }
        }
    }

    /** Replaces the connections, after a failure that may have left one unusable without HikariCP knowing. */
    public synchronized void refresh() {
        if (pool != null && pool.getHikariPoolMXBean() != null) {
            pool.getHikariPoolMXBean().softEvictConnections();
        }
    }

    @Override
    public void close() {
        HikariDataSource last;
        synchronized (this) {
            closed = true;
            last = pool;
        }
        if (last != null) {
            last.close();
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private synchronized HikariDataSource current() throws SQLException {
        if (closed) {
            throw new SQLException("The guards are closed");
        }
        if (pool == null) {
            pool = create();
        }
        return pool;
    }

    private void discard(HikariDataSource failed) {
        synchronized (this) {
            if (pool == failed) {
                pool = null;
            }
        }
        failed.close();
    }

    private HikariDataSource create() throws SQLException {
        HikariDataSource created;
        if (application.isWrapperFor(HikariDataSource.class)) {
            created = copyOf(application.unwrap(HikariDataSource.class));
        } else {
            created = new HikariDataSource();
            created.setDataSource(connectionsOf(application));
        }
        created.setPoolName("bloom-guard");
        created.setMinimumIdle(1);
        created.setMaximumPoolSize(SIZE);
        created.setValidationTimeout(1_000);
        created.setInitializationFailTimeout(1);
        created.setAutoCommit(true);
        created.setReadOnly(false);
        // Setting a level would be session state, which a pooling proxy hands on to other clients.
        created.setTransactionIsolation(null);
        return created;
    }

    /** Hides all else of a data source. HikariCP would set its login time-out, which DBCP2 refuses and Tomcat's pool obeys. */
    private static DataSource connectionsOf(DataSource application) {
        return new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return application.getConnection();
            }

            @Override
            public int getLoginTimeout() {
                return (int) (WAIT_MS / 1_000);
            }
        };
    }

    private HikariDataSource copyOf(HikariDataSource original) {
        HikariDataSource copy = new HikariDataSource() {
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
                properties.putAll(loginTimeouts.of(String.valueOf(getJdbcUrl()), Duration.ofMillis(WAIT_MS)));
                return properties;
            }
        };
        original.copyStateTo(copy);
        copy.setMetricsTrackerFactory(null);
        copy.setMetricRegistry(null);
        copy.setHealthCheckRegistry(null);
        copy.setRegisterMbeans(false);
        copy.setLeakDetectionThreshold(0);
        return copy;
    }
}
