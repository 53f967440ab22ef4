package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.Column;
import io.github.bloomguard.jdbc.internal.catalog.KeyType;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's own catalog says of a table, with or without the hooks installed. */
final class PostgresCatalog {
    private PostgresCatalog() {}

    static List<String> searchPath(Connection connection) throws SQLException {
        return Rows.list(connection, "SELECT unnest(current_schemas(false))", row -> row.getString(1));
    }

    static List<TableName> tablesNamed(Connection connection, String name) throws SQLException {
        return Rows.list(
                connection,
                "SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                        + " WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'"
                        + " AND lower(c.relname::text COLLATE \"default\") = lower(" + literal(name) + ")",
                row -> new TableName(row.getString(1), row.getString(2)));
    }

    static List<Column> columns(Connection connection, TableName table) throws SQLException {
        List<Long> found = Rows.list(
                connection,
                """
                SELECT c.oid, c.relkind IN ('r', 'p'), row_security_active(c.oid),
                       c.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = %s AND c.relname = %s
                """.formatted(literal(table.schema()), literal(table.name())),
                row -> requireGuardable(table, row));
        if (found.isEmpty()) {
            throw new GuardException("There is no table " + table + ". Create it.");
        }
        // A domain compares as its base type does.
        return Rows.list(connection, """
                SELECT a.attname, format_type(a.atttypid, a.atttypmod) AS declared,
                       CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname
                            WHEN t.typtype = 'e' THEN 'text' WHEN t.typname = 'citext' THEN t.typname ELSE '' END AS base,
                       CASE WHEN NOT k.collisdeterministic THEN 'under the non-deterministic collation ' || k.collname
                            WHEN a.attcollation <> 0 AND getdatabaseencoding() <> 'UTF8'
                                 AND pg_encoding_max_length(pg_char_to_encoding(getdatabaseencoding())) > 1
                            THEN 'in the encoding ' || getdatabaseencoding() END AS loose,
                       t.typtype = 'e' AS is_enum
                FROM pg_attribute a JOIN pg_type d ON d.oid = a.atttypid
                JOIN pg_type t ON t.oid = coalesce(nullif(d.typbasetype, 0), d.oid)
                LEFT JOIN pg_collation k ON k.oid = a.attcollation
                WHERE a.attrelid = %d AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum
                """.formatted(found.get(0)), PostgresCatalog::column);
    }

    private static long requireGuardable(TableName table, ResultSet row) throws SQLException {
        if (!row.getBoolean(2)) {
            throw new GuardException(table + " is a view or a foreign table, whose rows arrive without a trigger."
                    + " Guard the table that stores the rows.");
        }
        if (row.getBoolean(3)) {
            throw new GuardException(
                    "Row-level security on " + table + " hides rows from this role, so a scan would miss"
                            + " keys that another request can see. Connect as a role that bypasses it, or remove the guard.");
        }
        if (row.getBoolean(4)) {
            throw new GuardException(table + " has inheritance children, whose rows arrive without its triggers."
                    + " Use partitions, or remove the guard.");
        }
        return row.getLong(1);
    }

    private static Column column(ResultSet row) throws SQLException {
        String name = row.getString("attname");
        String declared = row.getString("declared");
        String loose = row.getString("loose");
        return loose != null
                ? new Column(name, declared + " " + loose, null)
                : new Column(name, declared, typeOf(row.getString("base")), row.getBoolean("is_enum"));
    }

    private static @Nullable KeyType typeOf(String base) {
        return switch (base) {
            case "int2", "int4", "int8", "numeric" -> KeyType.NUMBER;
            case "text", "varchar" -> KeyType.TEXT;
            case "bpchar" -> KeyType.PADDED_TEXT;
            case "citext" -> KeyType.FOLDED_TEXT;
            case "bytea" -> KeyType.BINARY;
            case "bool" -> KeyType.BOOLEAN;
            case "date" -> KeyType.CALENDAR_DATE;
            case "uuid" -> KeyType.UUID;
            default -> null;
        };
    }
}
