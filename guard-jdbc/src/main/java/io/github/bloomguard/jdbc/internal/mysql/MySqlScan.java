package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.spi.KeySource;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table's keys in constant memory, and never keeps DDL waiting for long. They need not come from one snapshot, since the
 * journal has every key that is written meanwhile. A key need not come once a row, since no filter here counts its rows.
 *
 * @param pageValues how many values to read with one statement
 */
record MySqlScan(OwnSessions sessions, TableKey key, int pageValues) implements KeySource {
    private static final int CATALOG_TIMEOUT_MS = 10_000;

    MySqlScan(OwnSessions sessions, TableKey key) {
        this(sessions, key, PagedScan.PAGE_VALUES);
    }

    @Override
    public @Nullable Object canonical(Object value) {
        return key.canonical(value);
    }

    /** InnoDB's running estimate. It reads no row, so no cheaper floor is needed. */
    @Override
    public long estimateKeys() throws SQLException {
        return sessions.run(CATALOG_TIMEOUT_MS, connection -> {
            if (!sessions.server().isMariaDb()) {
                // MySQL would repeat one answer for a day.
                OwnSessions.execute(connection, "SET SESSION information_schema_stats_expiry = 0");
            }
            return Rows.one(
                    connection,
                    "SELECT max(table_rows) FROM information_schema.tables WHERE "
                            + MySqlCatalog.rowsOf(key.tableName()),
                    row -> row.getLong(1));
        });
    }

    @Override
    public void scan(Consumer<Object> keys) throws SQLException {
        StoredKeys stored = new StoredKeys(key);
        Optional<KeyIndex> index =
                sessions.run(CATALOG_TIMEOUT_MS, connection -> KeyIndex.of(connection, sessions.server(), key));
        if (index.isEmpty() || !new PagedScan(sessions, stored, index.get(), pageValues).run(keys)) {
            new StreamedScan(sessions, stored).run(keys);
        }
    }
}
