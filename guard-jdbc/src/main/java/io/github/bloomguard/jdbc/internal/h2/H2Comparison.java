package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.jdbc.internal.dialect.Connections;
import io.github.bloomguard.jdbc.internal.dialect.KeyQuery;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import io.github.bloomguard.spi.Comparison;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Asks H2 whether a committed row has a key. */
final class H2Comparison implements Comparison {
    private static final int TIMEOUT_SECONDS = 2;

    private final Connections pool;
    private final KeyQuery query;

    H2Comparison(Connections pool, KeyQuery query) {
        this.pool = pool;
        this.query = query;
    }

    @Override
    public boolean findsRow(Object key) throws SQLException {
        // RAND() keeps H2 from answering with a cached result, which can lag behind a commit.
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(
                        "SELECT RAND() " + StandardSql.fromWhere(query) + " FETCH FIRST ROW ONLY")) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            int index = 1;
            for (Object parameter : query.parameters(key)) {
                statement.setObject(index++, parameter);
            }
            // H2 keeps the time-out for the whole session.
            int formerTimeout = statement.getQueryTimeout();
            statement.setQueryTimeout(TIMEOUT_SECONDS);
            try {
                return statement.executeQuery().next();
            } finally {
                statement.setQueryTimeout(formerTimeout);
            }
        }
    }
}
