package io.github.bloomguard.jdbc.plugin;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import javax.sql.DataSource;

/** Runs queries, and puts what they give into a form that can be compared. */
final class Queries {
    static final String FIND = "SELECT sku, qty FROM product WHERE sku = ?";
    static final String COUNT = "SELECT count(*) AS n FROM product WHERE sku = ?";

    private Queries() {}

    static List<String> find(DataSource source, String sku) throws SQLException {
        return query(source, FIND, sku);
    }

    static List<String> find(Connection connection, String sku) throws SQLException {
        return query(connection, FIND, sku);
    }

    static List<String> query(DataSource source, String sql, Object... arguments) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return query(connection, sql, arguments);
        }
    }

    static List<String> query(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < arguments.length; index++) {
                if (arguments[index] instanceof String text) {
                    statement.setString(index + 1, text);
                } else {
                    statement.setObject(index + 1, arguments[index]);
                }
            }
            return rows(statement.executeQuery());
        }
    }

    /** Reads a result to its end. Each row is its values with spaces between. */
    static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            List<String> values = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                values.add(result.getString(column));
            }
            rows.add(String.join(" ", values));
        }
        return rows;
    }

    /** Returns what a call gives as text, or how it fails. */
    static String outcome(Callable<?> call) {
        try {
            return Arrays.deepToString(new Object[] {call.call()});
        } catch (SQLException failure) {
            return "SQLState " + failure.getSQLState();
        } catch (Exception failure) {
            return failure.getClass().getName();
        }
    }
}
