package io.github.bloomguard.benchmarks.plugin;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import javax.sql.DataSource;

/** One pool, bare and with the plugin around it. Both ways reach the same connection. */
final class PlainJdbc implements AutoCloseable {
    private static final String FIND_PRODUCT = "SELECT id, name FROM product WHERE sku = ?";
    private static final String FIND_NOTE = "SELECT id, body FROM note WHERE id = ?";
    private static final Duration LEASE_WAIT = Duration.ofSeconds(20);

    final HikariDataSource bare = new HikariDataSource();
    final DataSource guarded;
    private final JdbcGuards guards;
    private final Guard guard;

    PlainJdbc(String url, Tables tables) throws SQLException, InterruptedException {
        bare.setJdbcUrl(url);
        bare.setMaximumPoolSize(2);
        guards = JdbcGuards.open(bare, InitializeSchema.ALWAYS);
        guard = guards.guard("product-sku", guards.resolve("product", List.of("sku")), GuardSettings.DEFAULTS);
        guard.awaitWarmUp();
        guarded = guards.dataSource();
        requireAnswersInTransaction(guarded, tables, () -> count(Verdict.ABSENT));
    }

    long count(Verdict verdict) {
        return guard.status().lookups().getOrDefault(verdict, 0L);
    }

    static int findProduct(DataSource source, String sku) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return findProduct(connection, sku);
        }
    }

    static int findNote(DataSource source, long id) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement query = connection.prepareStatement(FIND_NOTE)) {
            query.setLong(1, id);
            return read(query);
        }
    }

    /** An answer in an open transaction shows that the plugin is in place and, on PostgreSQL, that leases are granted. */
    static void requireAnswersInTransaction(DataSource source, Tables tables, LongSupplier answered)
            throws SQLException {
        long deadline = System.nanoTime() + LEASE_WAIT.toNanos();
        for (int call = 0; System.nanoTime() - deadline < 0; call++) {
            findProduct(source, tables.absentSku(call));
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                findProduct(connection, tables.presentSku(call));
                long before = answered.getAsLong();
                findProduct(connection, tables.absentSku(call));
                connection.rollback();
                if (answered.getAsLong() > before) {
                    return;
                }
            }
        }
        throw new IllegalStateException("No lookup was answered in a transaction: there is no plugin, or no lease");
    }

    private static int findProduct(Connection connection, String sku) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(FIND_PRODUCT)) {
            query.setString(1, sku);
            return read(query);
        }
    }

    private static int read(PreparedStatement query) throws SQLException {
        int rows = 0;
        try (ResultSet row = query.executeQuery()) {
            while (row.next()) {
                if (row.getLong(1) > 0 && row.getString(2) != null) {
                    rows++;
                }
            }
        }
        return rows;
    }

    @Override
    public void close() {
        guards.close();
        bare.close();
    }
}
