package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.spi.KeySource;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads all keys of a table. */
record MySqlScan(OwnSessions sessions, TableKey key) implements KeySource {

    @Override
    public @Nullable Object canonical(Object value) {
        return key.canonical(value);
    }

    @Override
    public long estimateKeys() throws SQLException {
        String count = "SELECT count(*) FROM " + Names.quote(key.tableName());
        return sessions.run(60_000, connection -> Rows.one(connection, count, row -> row.getLong(1)));
    }

    @Override
    public void scan(Consumer<Object> keys) throws SQLException {
        StoredKeys stored = new StoredKeys(key);
        String query = "SELECT "
                + stored.selectFromBytes(key.columns().stream()
                        .map(column -> "CAST(" + Names.quote(column) + " AS BINARY)")
                        .toList())
                + " FROM " + Names.quote(key.tableName());
        sessions.run(60_000, connection -> Rows.list(connection, query, row -> stored.canonical(row, 1))).stream()
                .filter(Objects::nonNull)
                .forEach(keys);
    }
}
