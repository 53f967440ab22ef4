package io.github.bloomguard.jdbc.internal.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What a database says of its tables. */
public interface Catalog {

    /** Returns the schemas in which this connection looks for a bare table name, in order. */
    List<String> searchPath(Connection connection) throws SQLException;

    /** Returns the tables and views, in all schemas, whose name is this one in any letter case. */
    List<TableName> tablesNamed(Connection connection, String name) throws SQLException;

    /** Returns a table's columns. It refuses a table whose rows the hooks or the scan could miss. */
    List<Column> columns(Connection connection, TableName table) throws SQLException;

    /** Tells whether a column's name in quotes means only the column that has it in that letter case. */
    default boolean quotesFixCaseOfColumns() {
        return true;
    }
}
