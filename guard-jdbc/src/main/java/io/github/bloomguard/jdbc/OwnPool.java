package io.github.bloomguard.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The guards' own connections, which an application that has drained its pool cannot take from them. */
final class OwnPool {
    private OwnPool() {}

    /** Copies a HikariCP pool's settings. From any other data source it borrows connections and keeps one. */
    static HikariDataSource beside(DataSource application) throws SQLException {
        HikariDataSource pool;
        if (application.isWrapperFor(HikariDataSource.class)) {
            pool = copyOf(application.unwrap(HikariDataSource.class));
        } else {
            pool = new HikariDataSource();
            pool.setDataSource(application);
        }
        pool.setPoolName("bloom-guard");
        pool.setMinimumIdle(1);
        pool.setMaximumPoolSize(3);
        pool.setConnectionTimeout(2_000);
        pool.setValidationTimeout(1_000);
        pool.setAutoCommit(true);
        pool.setReadOnly(false);
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        return pool;
    }

    private static HikariDataSource copyOf(HikariDataSource original) {
        HikariDataSource copy = new HikariDataSource() {
            /** Follows a password that is rotated while the application runs. */
            @Override
            public Credentials getCredentials() {
                return original.getCredentials();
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
