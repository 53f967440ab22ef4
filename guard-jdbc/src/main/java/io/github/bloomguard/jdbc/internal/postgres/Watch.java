package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;

import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import java.util.List;

/**
 * The triggers that journal one key of a table, as found at a moment when all of them were in place.
 *
 * @param columns the key's columns in the journal's order
 * @param deletes whether the guard reads deletes
 * @param lineage stays the same only for as long as the journal has every key written since that moment
 * @param snapshot that moment
 * @param onSearchPath whether the table's bare name led to it
 */
record Watch(
        TableName table,
        String id,
        List<String> columns,
        int leaseMs,
        boolean deletes,
        String lineage,
        String snapshot,
        boolean onSearchPath) {

    /** The first arguments of the functions that take a watch. */
    String arguments() {
        return literal(table.schema()) + ", " + literal(table.name()) + ", " + literal(id);
    }

    /** An SQL condition that holds while no other table stands before this one on the search path. */
    static String isOnSearchPath(TableName table) {
        return "to_regclass(quote_ident(" + literal(table.name()) + ")) = to_regclass("
                + literal(StandardSql.quote(table)) + ")";
    }
}
