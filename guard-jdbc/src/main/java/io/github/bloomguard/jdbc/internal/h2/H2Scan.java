package io.github.bloomguard.jdbc.internal.h2;

import static io.github.bloomguard.spi.KeySource.MAX_STORED_BYTES;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Connections;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import io.github.bloomguard.spi.KeySource;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.jspecify.annotations.Nullable;

/** Streams a table's keys from one snapshot, in constant memory. */
final class H2Scan implements KeySource {
    private final Connections pool;
    private final TableKey key;

    H2Scan(Connections pool, TableKey key) {
        this.pool = pool;
        this.key = key;
    }

    @Override
    public @Nullable Object canonical(Object value) {
        return key.canonical(value);
    }

    @Override
    public long estimateKeys() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return H2Engine.table(connection, key.tableName()).getRowCountApproximation(H2Engine.session(connection));
        }
    }

    @Override
    public void scan(Consumer<Object> keys) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            // A lazy result outlives its statement's snapshot; a REPEATABLE READ transaction keeps one for it.
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            SessionLocal session = H2Engine.session(connection);
            boolean wasLazy = session.isLazyQueryExecution();
            session.setLazyQueryExecution(true);
            // The comment keeps H2 from answering with the cached result of an earlier scan.
            try (ResultSet rows =
                    statement.executeQuery(StandardSql.selectAll(key) + " /* " + UUID.randomUUID() + " */")) {
                read(rows, keys);
            } finally {
                session.setLazyQueryExecution(wasLazy);
            }
        }
    }

    private void read(ResultSet rows, Consumer<Object> keys) throws SQLException {
        int[] positions = IntStream.rangeClosed(1, key.columns().size()).toArray();
        while (rows.next()) {
            Object canonical = keyOf(rows, positions, key);
            if (canonical != null) {
                keys.accept(canonical);
            }
        }
    }

    /** Reads the key of the current row, for the scan and the trigger alike. It is null if no lookup can ask for it. */
    static @Nullable Object keyOf(ResultSet row, int[] positions, TableKey key) throws SQLException {
        @Nullable Object[] values = new Object[positions.length];
        for (int part = 0; part < values.length; part++) {
            Object value = row.getObject(positions[part]);
            values[part] = value instanceof Date ? row.getObject(positions[part], LocalDate.class) : value;
        }
        Object canonical = key.canonicalOfRow(part -> values[part]);
        return canonical instanceof String text && text.length() > MAX_STORED_BYTES ? null : canonical;
    }
}
