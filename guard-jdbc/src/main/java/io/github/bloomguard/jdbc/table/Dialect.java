package io.github.bloomguard.jdbc.table;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.Comparison;
import io.github.bloomguard.KeySource;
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

    /** Returns the driver's own connection under a pool's, which is the same object each time that it is borrowed. */
    Connection physical(Connection pooled) throws SQLException;

    /** Reads the session of a {@link #physical} connection. It may commit a transaction that is open there. */
    SessionState sessionOf(Connection physical) throws SQLException;

    /** Tells, without a round trip, whether a {@link #physical} connection has anything to commit or roll back. */
    boolean isInTransaction(Connection physical) throws SQLException;

    /** Tells, without a round trip, whether every statement on a {@link #physical} connection would fail. */
    boolean hasFailed(Connection physical) throws SQLException;

    /** Tells whether a parameter that is set as text is converted to the type of whatever it is compared with. */
    boolean convertsText(Connection physical) throws SQLException;

    /** Tells whether a feed installs the hooks that it finds missing. */
    boolean installsHooks();

    KeySource source(KeyColumns key);

    Comparison comparison(Probe probe);

    /** Returns the key's write hooks, which report deletes only if asked to. */
    ChangeFeed feed(KeyColumns key, boolean deletes);

    @Override
    void close();
}
