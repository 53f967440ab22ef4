package io.github.bloomguard.jdbc.postgres;

import io.github.bloomguard.Comparison;
import io.github.bloomguard.jdbc.table.Probe;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.postgresql.PGStatement;

/** Asks PostgreSQL whether a committed row has a key. */
final class PostgresComparison implements Comparison {
    private static final int TIMEOUT_MS = 2_000;

    private final Sessions sessions;
    private final Probe probe;
    private final String sql;

    PostgresComparison(Sessions sessions, Probe probe) {
        this.sessions = sessions;
        this.probe = probe;
        this.sql = "SELECT pg_is_in_recovery() OR row_security_active("
                + Sql.literal(probe.key().tableName().sql()) + ") OR EXISTS (SELECT " + probe.fromWhere() + ")";
    }

    @Override
    public boolean findsRow(Object key) throws SQLException {
        return sessions.call(TIMEOUT_MS, connection -> {
            try {
                return findsRow(connection, probe.parameters(key));
            } catch (SQLException e) {
                // The server rejects the value, and so it does for the method. That is no fault of the connection.
                if (e.getSQLState() != null && e.getSQLState().startsWith("22") && connection.getAutoCommit()) {
                    return true;
                }
                throw e;
            }
        });
    }

    private boolean findsRow(Connection connection, List<?> parameters) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.unwrap(PGStatement.class).setPrepareThreshold(0);
            for (int part = 0; part < parameters.size(); part++) {
                Object parameter = parameters.get(part);
                if (parameter instanceof String || parameter instanceof Character) {
                    // Untyped text takes the column's own equality, which for citext and char(n) is the wider one.
                    query.setObject(part + 1, parameter.toString(), Types.OTHER);
                } else {
                    query.setObject(part + 1, parameter);
                }
            }
            ResultSet found = query.executeQuery();
            return !found.next() || found.getBoolean(1);
        }
    }
}
