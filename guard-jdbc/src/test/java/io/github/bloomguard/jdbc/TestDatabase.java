package io.github.bloomguard.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;

/** An empty database, and everything that a test opens on it. */
public class TestDatabase implements AutoCloseable {
    private final String url;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Connection outsider;

    public TestDatabase(String url) {
        this.url = url;
    }

    public static TestDatabase h2(String options) {
        return new TestDatabase("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=10000" + options);
    }

    public String url() {
        return url;
    }

    /** A connection that no guard or pool knows of. */
    public Connection connect() throws SQLException {
        return closeLater(DriverManager.getConnection(url));
    }

    /** A transaction that has run these statements, and is left open. */
    public Connection begin(String... statements) throws SQLException {
        Connection connection = connect();
        connection.setAutoCommit(false);
        execute(connection, statements);
        return connection;
    }

    public void execute(String... statements) throws SQLException {
        if (outsider == null || !outsider.isValid(5)) {
            outsider = connect();
        }
        execute(outsider, statements);
    }

    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public HikariDataSource pool() {
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(2);
        return pool;
    }

    /** The guards of one application instance. */
    public JdbcGuards instance() {
        return instance(pool());
    }

    public JdbcGuards instance(DataSource dataSource) {
        return closeLater(JdbcGuards.open(dataSource, InitializeSchema.ALWAYS));
    }

    /** The same as the Spring module sees them. */
    public GuardedDatabase internals() {
        return closeLater(GuardedDatabase.open(new JdbcPlugin(pool(), () -> null), true, true));
    }

    /** Starts a guard, and waits until its first build has ended. */
    public static Guard warm(JdbcGuards instance, String table, String... columns) throws InterruptedException {
        Guard guard = start(instance, table, columns);
        guard.awaitWarmUp();
        return guard;
    }

    public static Guard start(JdbcGuards instance, String table, String... columns) {
        return instance.guard(table, instance.resolve(table, List.of(columns)), GuardSettings.DEFAULTS);
    }

    public synchronized <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public synchronized void close() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
