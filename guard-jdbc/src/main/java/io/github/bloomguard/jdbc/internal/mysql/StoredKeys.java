package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.catalog.KeyType;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a table's keys cross from the server, from its rows and from its journal alike. */
record StoredKeys(TableKey key) {

    /**
     * Returns one result column for each part of a key, of a few hundred bytes at most.
     *
     * @param bytes for each part, an expression for what {@code CAST(column AS BINARY)} gave
     */
    String selectFromBytes(List<String> bytes) {
        return bytes.stream().map(part -> "CONVERT(" + part + " USING utf8mb4)").collect(Collectors.joining(", "));
    }

    /**
     * Reads those columns, and gives null for a key that no lookup can equal.
     *
     * @param first the index of the first
     * @throws RuntimeException if the bytes are no value of the key's type
     */
    @Nullable
    Object canonical(ResultSet row, int first) throws SQLException {
        @Nullable Object[] parts = new Object[key.columns().size()];
        for (int part = 0; part < parts.length; part++) {
            String text = row.getString(first + part);
            parts[part] = text != null && key.type(part) == KeyType.NUMBER ? new BigDecimal(text) : text;
        }
        return key.canonicalOfRow(part -> parts[part]);
    }
}
