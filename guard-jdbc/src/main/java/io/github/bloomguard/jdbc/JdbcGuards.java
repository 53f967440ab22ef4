package io.github.bloomguard.jdbc;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.Comparison;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.jdbc.application.ApplicationFeed;
import io.github.bloomguard.jdbc.application.Writers;
import io.github.bloomguard.jdbc.h2.H2Dialect;
import io.github.bloomguard.jdbc.postgres.PostgresDialect;
import io.github.bloomguard.jdbc.table.Daemons;
import io.github.bloomguard.jdbc.table.Dialect;
import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.jdbc.table.OwnPool;
import io.github.bloomguard.jdbc.table.Probe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * The guards of one data source. They share a small connection pool and a thread that rebuilds them one at a time.
 * Close this before the data source.
 */
public final class JdbcGuards implements AutoCloseable {
    private final DataSource application;
    private final OwnPool pool;
    private final Dialect dialect;
    private final List<Guard> guards = new ArrayList<>();
    private final ScheduledExecutorService rebuilds = Daemons.start("rebuild");

    private JdbcGuards(DataSource application, OwnPool pool, Dialect dialect) {
        this.application = application;
        this.pool = pool;
        this.dialect = dialect;
    }

    /**
     * Prepares to guard tables of a data source, whose connections must all reach the same database and schema.
     *
     * @throws GuardException if the database cannot be reached, or is not one that can be guarded
     */
    public static JdbcGuards open(DataSource dataSource, InitializeSchema initializeSchema) {
        try (Connection connection = dataSource.getConnection()) {
            OwnPool pool = new OwnPool(dataSource);
            try {
                return new JdbcGuards(dataSource, pool, dialectOf(connection, pool, initializeSchema));
            } catch (SQLException | RuntimeException e) {
                pool.close();
                throw e;
            }
        } catch (SQLException e) {
            throw new GuardException("The database cannot be reached: " + e.getMessage(), e);
        }
    }

    private static Dialect dialectOf(Connection application, OwnPool pool, InitializeSchema initializeSchema)
            throws SQLException {
        String product = application.getMetaData().getDatabaseProductName();
        if (product.equals("H2")) {
            return H2Dialect.open(application, pool, initializeSchema != InitializeSchema.NEVER);
        }
        if (product.equals("PostgreSQL")) {
            return PostgresDialect.open(application, pool, initializeSchema == InitializeSchema.ALWAYS);
        }
        throw new GuardException("There are no write hooks for " + product
                + ", so a guard could miss rows. Use PostgreSQL or H2, or remove the guard.");
    }

    /**
     * Finds a key in the catalog. Names follow SQL's rules for letter case and quotes, and the table's may carry a
     * schema.
     *
     * @throws GuardException if there is no such table or column, or it cannot be guarded
     */
    public KeyColumns resolve(String table, List<String> columns) {
        return inCatalog(connection -> KeyColumns.resolve(dialect, connection, table, columns));
    }

    /** Tells whether a unique index covers exactly these columns. */
    public boolean isUnique(KeyColumns key) {
        return inCatalog(key::isUnique);
    }

    /**
     * Starts a guard, which warms up in the background.
     *
     * @throws GuardException if its write hooks are missing and cannot be installed
     */
    public Guard guard(String name, KeyColumns key, GuardSettings settings) {
        return start(name, key, () -> dialect.feed(key, settings.filter().deletes()), settings);
    }

    /**
     * Prepares hooks that need no trigger, since the application vouches that every write is reported by one of these
     * writers.
     *
     * @throws GuardException if the database computes a column of the key
     */
    public ApplicationFeed applicationFeed(KeyColumns key, Writers writers) {
        return inCatalog(connection -> new ApplicationFeed(connection, key, writers));
    }

    /** Starts a guard on the application's own hooks. It only reads from the database. */
    public Guard guard(String name, ApplicationFeed feed, GuardSettings settings) {
        if (settings.filter().deletes()) {
            throw new GuardException("Application hooks do not report deletes, which a deleting filter needs."
                    + " Use filter=bloom, or write-hooks=database.");
        }
        return start(name, feed.key(), () -> feed, settings);
    }

    private synchronized Guard start(String name, KeyColumns key, Supplier<ChangeFeed> feed, GuardSettings settings) {
        if (rebuilds.isShutdown()) {
            throw new IllegalStateException("These guards are closed");
        }
        Guard guard = Guard.start(name, settings, dialect.source(key), feed.get(), rebuilds);
        guards.add(guard);
        return guard;
    }

    /**
     * Returns the comparison of a method whose query is {@code column = ?} for each column of the key.
     *
     * @param upperCased the columns for which it is {@code upper(column) = upper(?)} instead
     */
    public Comparison comparison(KeyColumns key, Set<String> upperCased) {
        return dialect.comparison(new Probe(key, Set.copyOf(upperCased)));
    }

    /** Tells what is open on a connection of this data source. It asks the database, and never throws. */
    public Transaction transactionOf(Connection connection) {
        try {
            return connection.getAutoCommit() ? Transaction.NONE : dialect.transactionOf(connection);
        } catch (SQLException e) {
            return Transaction.OPAQUE;
        }
    }

    /** Closes the guards, and leaves no thread or connection behind. */
    @Override
    public synchronized void close() {
        if (rebuilds.isShutdown()) {
            return;
        }
        try (pool;
                dialect) {
            guards.forEach(Guard::close);
            Daemons.stop(rebuilds);
        }
    }

    /** Reads on the application's connection, since its schema decides what a bare name means. */
    private <T> T inCatalog(CatalogRead<T> read) {
        try (Connection connection = application.getConnection()) {
            return read.from(connection);
        } catch (SQLException e) {
            throw new GuardException("The database's catalog cannot be read: " + e.getMessage(), e);
        }
    }

    private interface CatalogRead<T> {
        T from(Connection connection) throws SQLException;
    }
}
