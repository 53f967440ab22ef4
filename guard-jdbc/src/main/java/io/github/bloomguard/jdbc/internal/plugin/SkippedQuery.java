package io.github.bloomguard.jdbc.internal.plugin;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A query that was answered, with all that is needed to run it after all.
 *
 * @param parameters null for a statement that was not prepared
 * @param timeoutSeconds negative if none was set
 */
record SkippedQuery(
        String sql, @Nullable Parameters parameters, int timeoutSeconds, int fetchSize, GuardedLookup.Answer answer) {

    /** Runs the query on a statement of its own, which closes with the result. */
    ResultSet run(Connection connection) throws SQLException {
        Statement statement = parameters == null ? connection.createStatement() : connection.prepareStatement(sql);
        try {
            if (timeoutSeconds >= 0) {
                statement.setQueryTimeout(timeoutSeconds);
            }
            statement.setFetchSize(fetchSize);
            statement.closeOnCompletion();
            if (parameters == null) {
                return statement.executeQuery(sql);
            }
            parameters.applyTo((PreparedStatement) statement);
            return ((PreparedStatement) statement).executeQuery();
        } catch (SQLException | RuntimeException failure) {
            try (statement) {
                throw failure;
            }
        }
    }

    /** Runs the query, and fails as a serialization conflict does if it now finds a row. */
    void confirm(Connection connection) throws SQLException {
        try (ResultSet rows = run(connection)) {
            if (!ResultShape.isNothing(answer.shape().result(), rows, rows.next())) {
                throw new SQLTransactionRollbackException(
                        "Could not serialize access: a row that this transaction did not find in "
                                + answer.terms().guard().key().tableName()
                                + " has been committed since. Retry the transaction.",
                        "40001");
            }
        }
    }
}
