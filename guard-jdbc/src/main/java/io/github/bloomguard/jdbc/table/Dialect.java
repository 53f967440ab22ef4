package io.github.bloomguard.jdbc.table;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.Comparison;
import io.github.bloomguard.KeySource;
import io.github.bloomguard.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** All that differs between databases. It joins the packages of this module, and is not for applications. */
public interface Dialect extends AutoCloseable {

    /** Returns the schemas in which this connection looks for a bare table name, in order. */
    List<String> searchPath(Connection connection) throws SQLException;

    /** Returns the tables and views, in all schemas, whose name is this one in any letter case. */
    List<TableName> tablesNamed(Connection connection, String name) throws SQLException;

    /** Returns a table's columns. It refuses a table whose rows the hooks or the scan could miss. */
    List<Column> columns(Connection connection, TableName table) throws SQLException;

    /** Tells what is open on a connection that is not in autocommit mode. */
    Transaction transactionOf(Connection connection) throws SQLException;

    KeySource source(KeyColumns key);

    Comparison comparison(Probe probe);

    /** Returns the key's write hooks, which report deletes only if asked to. */
    ChangeFeed feed(KeyColumns key, boolean deletes);

    @Override
    void close();
}
