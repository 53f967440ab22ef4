package io.github.bloomguard.jdbc.postgres;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.Comparison;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.KeySource;
import io.github.bloomguard.jdbc.table.Column;
import io.github.bloomguard.jdbc.table.Dialect;
import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.jdbc.table.OwnPool;
import io.github.bloomguard.jdbc.table.Probe;
import io.github.bloomguard.jdbc.table.SessionState;
import io.github.bloomguard.jdbc.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PreferQueryMode;

/** PostgreSQL 15 and later. Applications reach it through {@code JdbcGuards}. */
public final class PostgresDialect implements Dialect {
    private static final int OLDEST_VERSION = 15;

    private static final String SESSION = """
            SELECT current_database(), pg_is_in_recovery(), current_user, current_setting('search_path'),
                   current_setting('default_transaction_isolation'),
                   ARRAY(SELECT relname::text FROM pg_catalog.pg_class
                         WHERE pg_my_temp_schema() <> 0 AND relnamespace = pg_my_temp_schema())""";

    private final Sessions sessions;
    private final Watches watches;

    // Started by the first feed: without one there may be no bloom_guard schema.
    private @Nullable Housekeeping housekeeping;
    private @Nullable Syncer syncer;

    private PostgresDialect(OwnPool pool, boolean install) {
        this.sessions = new Sessions(pool);
        this.watches = new Watches(sessions, install);
    }

    /**
     * Refuses a server or a driver that the hooks cannot work with.
     *
     * @param application a connection of the application
     * @param install whether missing hooks may be installed
     */
    public static Dialect open(Connection application, OwnPool pool, boolean install) throws SQLException {
        if (application.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
            throw new GuardException("The write hooks need PostgreSQL " + OLDEST_VERSION + " or later, but this is "
                    + application.getMetaData().getDatabaseProductVersion() + ". Upgrade it, or remove the guard.");
        }
        if (!application.isWrapperFor(PGConnection.class)) {
            throw new GuardException(
                    "Keys are read by COPY, which needs the driver org.postgresql:postgresql. Use it.");
        }
        if (Rows.one(application, "SELECT pg_is_in_recovery()", row -> row.getBoolean(1))) {
            throw new GuardException("This server is a standby, which cannot tell which transactions are open."
                    + " Guard only methods that read from the primary.");
        }
        return new PostgresDialect(pool, install);
    }

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        return Catalog.searchPath(connection);
    }

    @Override
    public List<TableName> tablesNamed(Connection connection, String name) throws SQLException {
        return Catalog.tablesNamed(connection, name);
    }

    @Override
    public List<Column> columns(Connection connection, TableName table) throws SQLException {
        return Catalog.columns(connection, table);
    }

    @Override
    public Connection physical(Connection pooled) throws SQLException {
        return (Connection) pooled.unwrap(PGConnection.class);
    }

    @Override
    public boolean isInTransaction(Connection physical) {
        return ((BaseConnection) physical).getTransactionState() != TransactionState.IDLE;
    }

    @Override
    public boolean hasFailed(Connection physical) throws SQLException {
        return physical.isClosed() || ((BaseConnection) physical).getTransactionState() == TransactionState.FAILED;
    }

    /** It does under the driver's {@code stringtype=unspecified}, and may where values are sent within the text. */
    @Override
    public boolean convertsText(Connection physical) {
        BaseConnection driver = (BaseConnection) physical;
        return !driver.getStringVarcharFlag() || driver.getPreferQueryMode() == PreferQueryMode.SIMPLE;
    }

    /** The switch to autocommit keeps what the pool's own initial statement has set, which a rollback would undo. */
    @Override
    public SessionState sessionOf(Connection physical) throws SQLException {
        boolean autoCommit = physical.getAutoCommit();
        physical.setAutoCommit(true);
        try {
            return readSession(physical);
        } finally {
            physical.setAutoCommit(autoCommit);
        }
    }

    private static SessionState readSession(Connection physical) throws SQLException {
        return Rows.one(
                physical,
                SESSION,
                row -> new SessionState(
                        List.of(
                                row.getString(1),
                                row.getBoolean(2),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5)),
                        List.of((String[]) row.getArray(6).getArray())));
    }

    @Override
    public boolean installsHooks() {
        return watches.installs();
    }

    @Override
    public KeySource source(KeyColumns key) {
        return new PostgresScan(sessions, key);
    }

    @Override
    public Comparison comparison(Probe probe) {
        return new PostgresComparison(sessions, probe);
    }

    @Override
    public synchronized ChangeFeed feed(KeyColumns key, boolean deletes) {
        if (syncer == null) {
            housekeeping = new Housekeeping(sessions);
            syncer = new Syncer(sessions, housekeeping::release);
        }
        return new PostgresFeed(key, deletes, watches, syncer);
    }

    @Override
    public synchronized void close() {
        if (syncer != null && housekeeping != null) {
            syncer.close();
            housekeeping.close();
        }
    }
}
