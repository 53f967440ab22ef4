package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.SessionEffect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A real result. It leads back to the plugin's statement, and tells a lookup whether it has found anything. */
final class WatchedResultSet extends ForwardingResultSet {
    private final Statement statement;
    private final LazySession session;
    private final ResultSet real;
    private GuardedLookup.@Nullable Run lookup;

    WatchedResultSet(Statement statement, LazySession session, ResultSet real, GuardedLookup.@Nullable Run lookup) {
        this.statement = statement;
        this.session = session;
        this.real = real;
        this.lookup = lookup;
    }

    @Override
    ResultSet real() {
        return real;
    }

    @Override
    public boolean next() throws SQLException {
        boolean hasRow;
        try {
            hasRow = real.next();
        } catch (SQLException failure) {
            throw session.failed(failure);
        }
        if (lookup != null) {
            report(lookup, hasRow);
        }
        return hasRow;
    }

    private void report(GuardedLookup.Run run, boolean hasRow) {
        lookup = null;
        try {
            run.firstRow(real, hasRow);
        } catch (SQLException unreadable) {
            // The result is still the caller's, and nothing is learned from it.
            session.failed(unreadable);
        }
    }

    /** H2 lets even a forward-only cursor jump, after which {@code next} says nothing of the first row. */
    private ResultSet jumping() {
        lookup = null;
        return real;
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        return jumping().absolute(row);
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        return jumping().relative(rows);
    }

    @Override
    public boolean first() throws SQLException {
        return jumping().first();
    }

    @Override
    public boolean last() throws SQLException {
        return jumping().last();
    }

    @Override
    public void afterLast() throws SQLException {
        jumping().afterLast();
    }

    @Override
    public Statement getStatement() throws SQLException {
        real.getStatement();
        return statement;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        session.otherWork(SessionEffect.SESSION);
        return real.unwrap(type);
    }

    @Override
    public String toString() {
        return real.toString();
    }
}
