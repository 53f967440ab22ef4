package io.github.bloomguard.jdbc.internal.dialect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs a query and lists its rows. */
public final class Rows {
    private Rows() {}

    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Lists the rows of a query, which other statements may precede and follow. */
    public static <T> List<T> list(Connection connection, String query, Reader<T> reader) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            // A driver may have been given a limit for all its statements.
            statement.setMaxRows(0);
            boolean hasRows = statement.execute(query);
            while (!hasRows && statement.getUpdateCount() >= 0) {
                hasRows = statement.getMoreResults();
            }
            ResultSet rows = statement.getResultSet();
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    public static <T> T one(Connection connection, String query, Reader<T> reader) throws SQLException {
        return list(connection, query, reader).get(0);
    }
}
