package io.github.bloomguard.spring.source;

import io.github.bloomguard.Caller;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells a guard what the calling thread has open, from the resources that Spring has bound to it.
 *
 * <p>It looks at every resource, since a session can be bound without a transaction (open-in-view) and a connection can
 * be bound under any wrapper of the pool. Whatever it does not recognise makes the caller opaque.
 */
public final class SpringCaller implements Caller {
    private final Source source;
    private final JdbcGuards database;
    private final List<Sessions> frameworks;
    private final @Nullable Destination expected;

    public SpringCaller(Source source, JdbcGuards database, List<Sessions> frameworks) {
        this.source = source;
        this.database = database;
        this.frameworks = frameworks;
        this.expected = source.isDecorated() ? destinationOf(source.pool().dataSource()) : null;
    }

    @Override
    public Transaction transaction() {
        try {
            return inspect();
        } catch (SQLException e) {
            return Transaction.OPAQUE;
        }
    }

    private Transaction inspect() throws SQLException {
        Transaction seen = null;
        Map<Object, Object> resources = TransactionSynchronizationManager.getResourceMap();
        for (Map.Entry<Object, Object> bound : resources.entrySet()) {
            Transaction state = stateOf(bound.getKey(), bound.getValue());
            if (state == Transaction.UNFLUSHED || state == Transaction.OPAQUE) {
                return state;
            }
            if (state != null && (seen == null || seen == Transaction.NONE || state == Transaction.READ_WRITE)) {
                seen = state;
            }
        }
        if (seen != null) {
            return seen;
        }
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            return Transaction.OPAQUE;
        }
        if (!isOurs(source.outermost())) {
            return Transaction.OPAQUE;
        }
        if (expected != null) {
            // Only a connection shows where the application's own wrapper sends this thread.
            try (Connection borrowed = source.outermost().getConnection()) {
                return expected.equals(Destination.of(borrowed)) ? Transaction.NONE : Transaction.OPAQUE;
            }
        }
        return Transaction.NONE;
    }

    /** Gives null for a resource that has no connection to this database. */
    private @Nullable Transaction stateOf(Object key, Object resource) throws SQLException {
        if (key instanceof DataSource dataSource && resource instanceof ConnectionHolder holder) {
            ConnectionHandle handle = holder.getConnectionHandle();
            if (handle == null) {
                return null;
            }
            if (!isOurs(dataSource)) {
                return elsewhere(dataSource);
            }
            Connection connection = handle.getConnection();
            try {
                return stateOf(connection);
            } finally {
                handle.releaseConnection(connection);
            }
        }
        for (Sessions framework : frameworks) {
            Sessions.Session session = framework.inspect(key, resource);
            if (session == null) {
                continue;
            }
            if (session.mayHoldWork()) {
                return Transaction.UNFLUSHED;
            }
            Connection connection = session.connection();
            if (connection == null) {
                return null;
            }
            return isOurs(session.dataSource()) ? stateOf(connection) : elsewhere(session.dataSource());
        }
        return Transaction.OPAQUE;
    }

    private Transaction stateOf(Connection connection) throws SQLException {
        // A lazy proxy answers from its configured defaults, which need not be the truth.
        Connection actual = DataSourceUtils.getTargetConnection(connection);
        return TransactionMemory.recall(actual, expected, this::ask);
    }

    private Transaction ask(Connection connection) {
        try {
            return expected == null || expected.equals(Destination.of(connection))
                    ? database.transactionOf(connection)
                    : Transaction.OPAQUE;
        } catch (SQLException e) {
            return Transaction.OPAQUE;
        }
    }

    private boolean isOurs(DataSource dataSource) {
        return Pool.under(dataSource).equals(source.pool());
    }

    /** A router, or a wrapper that is not Spring's, can lead to this database without looking like it. */
    private @Nullable Transaction elsewhere(DataSource other) throws SQLException {
        Class<?> type = source.pool().dataSource().getClass();
        boolean mayLeadHere = Pool.under(other).dataSource() instanceof AbstractRoutingDataSource
                || (other.isWrapperFor(type) && source.pool().is(other.unwrap(type)));
        return mayLeadHere ? Transaction.OPAQUE : null;
    }

    private static Destination destinationOf(DataSource pool) {
        try (Connection connection = pool.getConnection()) {
            return Destination.of(connection);
        } catch (SQLException e) {
            throw new GuardException(
                    "its data source gave no connection (" + e.getMessage() + "). Check its settings.");
        }
    }
}
