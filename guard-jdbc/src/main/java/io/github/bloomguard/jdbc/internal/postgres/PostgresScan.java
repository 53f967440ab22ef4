package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import io.github.bloomguard.spi.KeySource;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams a table's keys from one snapshot, in constant memory. */
final class PostgresScan implements KeySource {
    /** The longest silence of the server, not the length of the scan. */
    private static final int TIMEOUT_MS = 120_000;

    private final OwnSessions sessions;
    private final TableKey key;

    PostgresScan(OwnSessions sessions, TableKey key) {
        this.sessions = sessions;
        this.key = key;
    }

    /** The server rejects text with a NUL character, and must get to do so. */
    @Override
    public @Nullable Object canonical(Object value) {
        return hasNul(value) ? null : key.canonical(value);
    }

    private static boolean hasNul(@Nullable Object value) {
        if (value instanceof String text) {
            return text.indexOf(0) >= 0;
        }
        return !(value instanceof Number)
                && (value instanceof List<?> parts
                        ? parts.stream().anyMatch(PostgresScan::hasNul)
                        : Character.valueOf('\0').equals(value));
    }

    /** Scales the planner's figure to the table's present size, or without one, counts a sample of about 200 pages. */
    @Override
    public long estimateKeys() throws SQLException {
        String table = StandardSql.quote(key.tableName());
        return sessions.inTransaction(TIMEOUT_MS, connection -> {
            double[] size = Rows.one(connection, """
                    WITH RECURSIVE tree (member) AS (
                      SELECT %s::regclass::oid UNION ALL SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = member)
                    SELECT sum(pages), CASE WHEN bool_and(pages = 0 OR (reltuples > 0 AND relpages > 0))
                                            THEN coalesce(sum(pages * reltuples / nullif(relpages, 0)), 0) ELSE -1 END
                    FROM tree t JOIN pg_class c ON c.oid = t.member,
                    LATERAL (SELECT pg_relation_size(c.oid) / current_setting('block_size')::int) s (pages)
                    """.formatted(literal(table)), row ->
                    new double[] {row.getDouble(1), row.getDouble(2)});
            if (size[1] >= 0) {
                return (long) size[1];
            }
            double share = Math.min(1, 200 / size[0]);
            String sample = "SELECT count(*) FROM " + table + " TABLESAMPLE SYSTEM (" + 100 * share + ")";
            return (long) (Rows.one(connection, sample, row -> row.getDouble(1)) / share);
        });
    }

    @Override
    public void scan(Consumer<Object> keys) throws SQLException {
        String query = StandardSql.selectAll(key);
        sessions.inTransaction(TIMEOUT_MS, connection -> {
            // The empty query locks the table before COPY takes its snapshot, to which a rewritten table looks empty.
            // Without row_security, a policy that would hide rows is an error.
            OwnSessions.execute(
                    connection, "SET LOCAL row_security = off; SET LOCAL bytea_output = hex; " + query + " LIMIT 0");
            Rows.stream(connection, query, fields -> {
                Object canonical = TextValues.canonical(key, fields);
                if (canonical != null) {
                    keys.accept(canonical);
                }
            });
            return true;
        });
    }
}
