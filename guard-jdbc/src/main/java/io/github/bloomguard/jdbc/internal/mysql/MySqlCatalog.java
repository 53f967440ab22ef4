package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.Catalog;
import io.github.bloomguard.jdbc.internal.catalog.Column;
import io.github.bloomguard.jdbc.internal.catalog.KeyType;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What {@code information_schema} says of a table, with or without the hooks installed. */
record MySqlCatalog(Server server) implements Catalog {

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        return Rows.list(
                connection, "SELECT DATABASE() FROM DUAL WHERE DATABASE() IS NOT NULL", row -> row.getString(1));
    }

    @Override
    public List<TableName> tablesNamed(Connection connection, String name) throws SQLException {
        return Rows.list(
                connection,
                "SELECT table_schema, table_name FROM information_schema.tables WHERE lower(table_name) = lower("
                        + Names.literal(name) + ") COLLATE utf8mb4_bin",
                row -> new TableName(row.getString(1), row.getString(2)));
    }

    @Override
    public List<Column> columns(Connection connection, TableName table) throws SQLException {
        List<Column> columns = Rows.list(
                connection,
                "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = "
                        + Names.literal(table.schema()) + " AND table_name = " + Names.literal(table.name()),
                row -> new Column(
                        row.getString(1),
                        row.getString(2),
                        row.getString(2).endsWith("int") ? KeyType.NUMBER : KeyType.FOLDED_TEXT));
        if (columns.isEmpty()) {
            throw new GuardException("There is no table " + table + ". Create it.");
        }
        return columns;
    }
}
