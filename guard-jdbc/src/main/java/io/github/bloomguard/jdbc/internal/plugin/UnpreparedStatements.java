package io.github.bloomguard.jdbc.internal.plugin;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The open prepared statements of one connection that the driver has not seen. H2 resolves names when it prepares, so it
 * must see them before anything changes what a name means.
 */
final class UnpreparedStatements {
    private final List<LazyStatement<?>> statements = new ArrayList<>();

    synchronized void add(LazyStatement<?> statement) {
        statements.add(statement);
    }

    synchronized void remove(LazyStatement<?> statement) {
        statements.remove(statement);
    }

    void prepareAll() {
        for (LazyStatement<?> statement : takeAll()) {
            try {
                statement.real();
            } catch (SQLException invalid) {
                // Its own execution meets the same fault.
            }
        }
    }

    private synchronized List<LazyStatement<?>> takeAll() {
        List<LazyStatement<?>> taken = List.copyOf(statements);
        statements.clear();
        return taken;
    }
}
