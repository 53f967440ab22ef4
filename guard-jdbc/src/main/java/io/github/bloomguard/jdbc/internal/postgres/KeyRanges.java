package io.github.bloomguard.jdbc.internal.postgres;

import static java.util.stream.Collectors.joining;

import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Walks through a table in the order of its key, for a role that may not read {@code ctid}. The unit is a distinct key.
 * The last key of a range may be too long to ship, so it stays at the server as the transaction's mark.
 */
final class KeyRanges implements Ranges {
    private final ScanTransaction transaction;
    private final List<ScannedColumn> key;
    private final String table;
    private final String unchanged;

    /** The key's parts in the order of sorting. */
    private final List<Integer> order;

    private boolean begun;

    KeyRanges(Connection connection, ScanTransaction transaction, TableTree tree, List<ScannedColumn> key)
            throws SQLException {
        this.transaction = transaction;
        this.key = key;
        this.table = StandardSql.quote(tree.root().name());
        this.unchanged = tree.allUnchanged();
        this.order = Stream.concat(
                        indexedParts(connection, tree.root()).stream(),
                        IntStream.range(0, key.size()).boxed())
                .distinct()
                .toList();
        transaction.set("enable_seqscan", "off");
        transaction.set("enable_bitmapscan", "off");
        // Sorting finds a type's own operators wherever they are. A comparison must find the same ones.
        transaction.set(
                "search_path", key.stream().map(ScannedColumn::typeSchema).collect(joining(", ", "pg_catalog, ", "")));
    }

    /** The longest run of the key's parts with which a B-tree begins. */
    private static List<Integer> indexedParts(Connection connection, TableTree.Member table) throws SQLException {
        String indexes = """
                SELECT i.indkey::text FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
                WHERE i.indrelid = %s::oid AND i.indisvalid AND i.indpred IS NULL AND m.amname = 'btree'""".formatted(table.oid());
        return Rows.list(connection, indexes, row -> row.getString(1)).stream()
                .map(numbers -> Stream.of(numbers.split(" ", -1))
                        .map(number -> table.attributes().indexOf(Short.valueOf(number)))
                        .takeWhile(part -> part >= 0)
                        .toList())
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of());
    }

    @Override
    public boolean isCounted() {
        return true;
    }

    @Override
    public long firstSize() {
        return 256;
    }

    @Override
    public long maxSize() {
        return 50_000;
    }

    @Override
    public Range next(long size) {
        String after = begun ? " AND (" + sorted(this::value) + ") > (" + sorted(this::marked) + ")" : "";
        String places = sorted(part -> Integer.toString(part + 1));
        return new Range(
                "SELECT " + each(this::value, ", ") + ", count(*) FROM " + table + " WHERE "
                        + each(part -> key.get(part).name() + " IS NOT NULL", " AND ") + after
                        + " GROUP BY " + places + " ORDER BY " + places + " LIMIT " + size,
                unchanged,
                "0",
                "(SELECT ARRAY[" + each(part -> "concat(k" + part + ")", ", ") + "]::text FROM (SELECT * FROM chunk"
                        + " ORDER BY " + sorted(part -> "k" + part + " DESC") + " LIMIT 1) greatest_key)");
    }

    /** Names the type and the collation, so that the order stays the same if the column is altered without a rewrite. */
    private String value(int part) {
        ScannedColumn column = key.get(part);
        return column.name() + "::" + column.type() + column.collation();
    }

    private String marked(int part) {
        return "(SELECT (" + ScanTransaction.MARK + "::text[])[" + (part + 1) + "]::"
                + key.get(part).type() + ")";
    }

    private String each(IntFunction<String> sql, String between) {
        return IntStream.range(0, key.size()).mapToObj(sql).collect(joining(between));
    }

    private String sorted(IntFunction<String> sql) {
        return order.stream().map(sql::apply).collect(joining(", "));
    }

    @Override
    public boolean advance(long size, long rows, long extent) throws SQLException {
        if (rows < size) {
            return false;
        }
        transaction.keepMark();
        begun = true;
        return true;
    }

    @Override
    public String cure() {
        return "Give the key a B-tree index, or run GRANT SELECT (ctid) ON " + table + " for this role.";
    }
}
