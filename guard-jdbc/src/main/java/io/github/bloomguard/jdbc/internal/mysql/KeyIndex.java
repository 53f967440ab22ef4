package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An index that begins with all columns of a key, whole and in any order. A row moves in it only when its key changes, which
 * the journal tells. In any other, a row could move behind a scan unseen.
 */
record KeyIndex(String name, List<Part> parts) {

    /** @param ofKey the column's place in the key, or -1 */
    record Part(String index, int ofKey, String column, boolean descending) {}

    static Optional<KeyIndex> of(Connection connection, Server server, TableKey key) throws SQLException {
        if (!comparesInIndexOrder(connection, key)) {
            return Optional.empty();
        }
        List<String> columns = key.columns();
        Map<String, List<Part>> indexes = Rows.list(
                        connection,
                        "SELECT index_name, column_name, collation = 'D' FROM information_schema.statistics WHERE "
                                + MySqlCatalog.rowsOf(key.tableName()) + " AND seq_in_index <= " + key.size()
                                + " AND index_type = 'BTREE' AND sub_part IS NULL AND column_name IS NOT NULL AND "
                                + (server.isMariaDb() ? "ignored = 'NO'" : "is_visible = 'YES'")
                                + " ORDER BY index_name = 'PRIMARY', seq_in_index",
                        row -> new Part(
                                row.getString(1),
                                columns.indexOf(row.getString(2)),
                                Names.quote(row.getString(2)),
                                row.getBoolean(3)))
                .stream()
                .filter(part -> part.ofKey() >= 0)
                .collect(Collectors.groupingBy(Part::index, LinkedHashMap::new, Collectors.toList()));
        return indexes.entrySet().stream()
                .filter(index -> index.getValue().size() == key.size())
                .map(index -> new KeyIndex(index.getKey(), index.getValue()))
                .findFirst();
    }

    /**
     * An index has an enum's labels by position, and may pad a {@code char} whose collation does not, while {@code >} compares
     * their text. A page that began after such a value would skip rows.
     */
    private static boolean comparesInIndexOrder(Connection connection, TableKey key) throws SQLException {
        return !Rows.list(
                        connection,
                        "SELECT column_name, data_type, collation_name FROM information_schema.columns WHERE "
                                + MySqlCatalog.rowsOf(key.tableName()) + " AND data_type IN ('enum', 'char')",
                        row -> key.columns().contains(row.getString(1))
                                && (row.getString(2).equals("enum") || Collation.isNoPad(row.getString(3))))
                .contains(true);
    }

    String order() {
        return parts.stream()
                .map(part -> part.column() + (part.descending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
    }

    /** Returns a condition for the rows that have no NULL from one place in the index on. */
    String notNull(int from) {
        return parts.stream()
                .skip(from)
                .map(part -> part.column() + " IS NOT NULL")
                .collect(Collectors.joining(" AND "));
    }

    /** Returns a condition for the rows after a key, given its bytes, or null if it cannot be written as SQL. */
    @Nullable
    String after(StoredKeys stored, byte[][] key) {
        String rest = null;
        for (int place = parts.size() - 1; place >= 0; place--) {
            Part part = parts.get(place);
            ColumnType type = stored.type(part.ofKey());
            Object value = type.valueOf(key[part.ofKey()]);
            if (value == null) {
                return null;
            }
            String literal = type.literal(value);
            String beyond = part.column() + (part.descending() ? " < " : " > ") + literal;
            rest = rest == null
                    ? beyond
                    : "(" + beyond + " OR " + part.column() + " = " + literal + " AND " + rest + ")";
        }
        return rest;
    }
}
