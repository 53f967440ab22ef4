package io.github.bloomguard.jdbc.internal.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a query and lists its rows. */
final class Rows {
    private Rows() {}

    @FunctionalInterface
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Lists the rows of a query, which other statements may precede and follow. */
    static <T> List<T> list(Connection connection, String query, Reader<T> reader) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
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

    static <T> T one(Connection connection, String query, Reader<T> reader) throws SQLException {
        return list(connection, query, reader).get(0);
    }

    /** Splits a line of COPY's text format. */
    static @Nullable String[] fields(String line, int width) {
        @Nullable String[] fields = new String[width];
        int start = 0;
        for (int field = 0; field < width; field++) {
            int end = field == width - 1 ? line.length() : line.indexOf('\t', start);
            fields[field] = unescape(line.substring(start, end));
            start = end + 1;
        }
        return fields;
    }

    private static @Nullable String unescape(String field) {
        if (field.indexOf('\\') < 0) {
            return field;
        }
        if (field.equals("\\N")) {
            return null;
        }
        StringBuilder text = new StringBuilder(field.length());
        int next = 0;
        while (next < field.length()) {
            char c = field.charAt(next++);
            if (c == '\\') {
                c = field.charAt(next++);
                int control = "bfnrtv".indexOf(c);
                c = control < 0 ? c : "\b\f\n\r\t\13".charAt(control);
            }
            text.append(c);
        }
        return text.toString();
    }
}
