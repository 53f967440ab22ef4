package io.github.bloomguard.jdbc;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** The pools that applications use. None tests a connection before lending it, if it can be told not to. */
public enum Pool {
    HIKARI {
        @Override
        public DataSource open(TestDatabase database, int size, boolean autoCommit) {
            HikariDataSource pool = database.pool();
            pool.setMaximumPoolSize(size);
            pool.setAutoCommit(autoCommit);
            return pool;
        }
    },
    TOMCAT {
        @Override
        public DataSource open(TestDatabase database, int size, boolean autoCommit) throws SQLException {
            var pool = new org.apache.tomcat.jdbc.pool.DataSource();
            database.<AutoCloseable>closeLater(() -> pool.close(true));
            pool.setUrl(database.url());
            pool.setDriverClassName(
                    DriverManager.getDriver(database.url()).getClass().getName());
            pool.setInitialSize(1);
            pool.setMinIdle(1);
            pool.setMaxIdle(size);
            pool.setMaxActive(size);
            pool.setDefaultAutoCommit(autoCommit);
            return pool;
        }
    },
    DBCP2 {
        @Override
        public DataSource open(TestDatabase database, int size, boolean autoCommit) {
            BasicDataSource pool = database.closeLater(new BasicDataSource());
            pool.setUrl(database.url());
            pool.setMaxTotal(size);
            pool.setDefaultAutoCommit(autoCommit);
            pool.setTestOnBorrow(false);
            return pool;
        }
    },
    DRUID {
        @Override
        public DataSource open(TestDatabase database, int size, boolean autoCommit) throws SQLException {
            DruidDataSource pool = database.closeLater(new DruidDataSource());
            pool.setUrl(database.url());
            pool.setMaxActive(size);
            pool.setDefaultAutoCommit(autoCommit);
            pool.setTestWhileIdle(false);
            pool.setFilters("stat,wall");
            return pool;
        }
    };

    /** The database closes the pool. */
    public abstract DataSource open(TestDatabase database, int size, boolean autoCommit) throws SQLException;
}
