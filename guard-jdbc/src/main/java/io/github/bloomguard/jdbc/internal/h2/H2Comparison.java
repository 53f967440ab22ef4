package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.jdbc.internal.dialect.KeyQuery;
import io.github.bloomguard.jdbc.internal.dialect.OwnPool;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import io.github.bloomguard.spi.Comparison;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Asks H2 whether a committed row has a key. */
final class H2Comparison implements Comparison {
    private final OwnPool pool;
    private final KeyQuery query;

    H2Comparison(OwnPool pool, KeyQuery query) {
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
            return statement.executeQuery().next();
        }
    }
}
