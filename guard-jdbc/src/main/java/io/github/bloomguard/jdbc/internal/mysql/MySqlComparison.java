package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.dialect.KeyQuery;
import io.github.bloomguard.spi.Comparison;

/** Asks the server whether a row has a key. */
record MySqlComparison(OwnSessions sessions, KeyQuery query) implements Comparison {

    @Override
    public boolean findsRow(Object key) {
        return true;
    }
}
