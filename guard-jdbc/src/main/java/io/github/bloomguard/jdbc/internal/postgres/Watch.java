package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;

import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import java.util.List;

/**
 * The triggers that journal one key of a table, as found at a moment when all of them were in place.
 *
 * @param relation the table's OID
 * @param columns the key's columns in the journal's order
 * @param deletes whether the guard reads deletes
 * @param lineage stays the same only for as long as the journal has every key written since that moment
 * @param snapshot that moment
 * @param onSearchPath whether the table's bare name led to it
 */
record Watch(
        TableName table,
        long relation,
        String id,
        List<String> columns,
        int leaseMs,
        boolean deletes,
        String lineage,
        String snapshot,
        boolean onSearchPath) {

    String syncFunction() {
        return "bloom_guard." + StandardSql.quote("sync_" + id);
    }

    /** An SQL expression for the OID that a table's bare name leads to. */
    static String foundOnSearchPath(TableName table) {
        return "pg_catalog.to_regclass(" + literal(StandardSql.quote(table.name())) + ")::pg_catalog.oid";
    }
}
