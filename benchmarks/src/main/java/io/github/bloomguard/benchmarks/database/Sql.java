package io.github.bloomguard.benchmarks.database;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** JDBC's chores. */
public final class Sql {
    private Sql() {}

    public static String database(String url) {
        return URI.create(url.substring("jdbc:".length())).getPath().substring(1);
    }

    public static void execute(String url, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            execute(connection, statements);
        }
    }

    static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Reads a query's second column by its first. */
    static Map<Integer, String> textsById(Connection connection, String query) throws SQLException {
        Map<Integer, String> texts = new HashMap<>();
        try (Statement statement = connection.createStatement()) {
            ResultSet row = statement.executeQuery(query);
            while (row.next()) {
                texts.put(row.getInt(1), row.getString(2));
            }
        }
        return texts;
    }
}
