package io.github.bloomguard.jdbc.h2;

import io.github.bloomguard.Comparison;
import io.github.bloomguard.jdbc.table.OwnPool;
import io.github.bloomguard.jdbc.table.Probe;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Asks H2 whether a committed row has a key. */
final class H2Comparison implements Comparison {
    private final OwnPool pool;
    private final Probe probe;

    H2Comparison(OwnPool pool, Probe probe) {
        this.pool = pool;
        this.probe = probe;
    }

    @Override
    public boolean findsRow(Object key) throws SQLException {
        // RAND() keeps H2 from answering with a cached result, which can lag behind a commit.
        try (Connection connection = pool.getConnection();
                PreparedStatement query =
                        connection.prepareStatement("SELECT RAND() " + probe.fromWhere() + " FETCH FIRST ROW ONLY")) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            int index = 1;
            for (Object parameter : probe.parameters(key)) {
                query.setObject(index++, parameter);
            }
            return query.executeQuery().next();
        }
    }
}
