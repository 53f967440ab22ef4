package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.array;
import static io.github.bloomguard.spi.KeySource.MAX_STORED_BYTES;

import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a key, and the SQL that turns its values into the text that the journal has for them.
 *
 * @param name quoted
 * @param type the qualified name of its type, or of its domain's base type
 * @param typeSchema quoted
 * @param collation a {@code COLLATE} clause, or nothing
 */
record ScannedColumn(String name, Kind kind, String type, String typeSchema, String collation) {

    enum Kind {
        TEXT,
        PADDED,
        BINARY,
        /** A {@code numeric} with no declared precision. */
        DIGITS,
        SHORT
    }

    static List<ScannedColumn> allOf(Connection connection, long table, List<String> names) throws SQLException {
        return Rows.list(
                connection,
                """
                SELECT a.attname,
                       CASE WHEN t.oid = 'bpchar'::regtype THEN 'PADDED' WHEN t.oid = 'bytea'::regtype THEN 'BINARY'
                            WHEN t.typcategory = 'S' THEN 'TEXT'
                            WHEN t.oid = 'numeric'::regtype AND a.atttypmod < 0 THEN 'DIGITS' ELSE 'SHORT' END,
                       format('%%s.%%I', t.typnamespace::regnamespace, t.typname), t.typnamespace::regnamespace::text,
                       CASE WHEN a.attcollation = 0 THEN '' ELSE ' COLLATE ' || a.attcollation::regcollation::text END
                FROM unnest(%s::name[]) WITH ORDINALITY w (name, place)
                JOIN pg_attribute a ON a.attrelid = %s::oid AND a.attname = w.name JOIN pg_type d ON d.oid = a.atttypid
                JOIN pg_type t ON t.oid = coalesce(nullif(d.typbasetype, 0), d.oid) ORDER BY w.place""".formatted(array(names), table),
                row -> new ScannedColumn(
                        StandardSql.quote(row.getString(1)),
                        Kind.valueOf(row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5)));
    }

    /** The text of a value. That of {@code char(n)} lacks the padding, which its canonical form drops anyway. */
    String text(String value) {
        return kind == Kind.TEXT || kind == Kind.PADDED ? value + "::text" : "concat(" + value + ")";
    }

    /** The bytes of that text, found without fetching a value that is stored apart; null if it is always short. */
    @Nullable
    String bytes(String value) {
        return switch (kind) {
            case TEXT, DIGITS -> "octet_length(" + text(value) + ")";
            case PADDED -> "octet_length(" + value + ")";
            case BINARY -> "(2::bigint * octet_length(" + value + ") + 2)";
            case SHORT -> null;
        };
    }

    /** The text of a value, or NULL if it is too long even without trailing spaces. */
    String textWithinLimit(String value) {
        return switch (kind) {
            // A look just past the limit spares fetching most long values. The casts trim in less memory than rtrim.
            case TEXT, PADDED -> """
                    CASE WHEN octet_length(%1$s) <= %2$s THEN %1$s WHEN rtrim(substr(%1$s, %2$s + 1, 100)) <> '' THEN NULL
                         WHEN octet_length(%1$s::bpchar::text) <= %2$s THEN %1$s::bpchar::text END""".formatted(text(value), MAX_STORED_BYTES);
            case BINARY -> "CASE WHEN " + bytes(value) + " <= " + MAX_STORED_BYTES + " THEN " + text(value) + " END";
            case DIGITS, SHORT -> text(value);
        };
    }
}
