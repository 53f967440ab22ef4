package io.github.bloomguard.jdbc.internal.plugin;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * The open prepared statements of one connection that the driver has not seen. H2 resolves names when it prepares, so it
 * must see them before anything changes what a name means.
 */
final class UnpreparedStatements {
    /** A statement whose preparation has been put off. */
    interface Deferred {
        /** Returns the driver's statement, and prepares it first if need be. */
        Statement real() throws SQLException;
    }

    private final List<Deferred> statements = new ArrayList<>();

    synchronized void add(Deferred statement) {
        statements.add(statement);
    }

    synchronized void remove(Deferred statement) {
        statements.remove(statement);
    }

    void prepareAll() {
        for (Deferred statement : takeAll()) {
            try {
                statement.real();
            } catch (SQLException invalid) {
                // Its own execution meets the same fault.
            }
        }
    }

    private synchronized List<Deferred> takeAll() {
        List<Deferred> taken = List.copyOf(statements);
        statements.clear();
        return taken;
    }
}
