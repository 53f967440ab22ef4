package io.github.bloomguard.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Runs a query and lists or streams its rows. */
final class Rows {
    private static final int LONG = 5_000;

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

    /** Streams the rows by COPY, in one round trip and constant memory. It returns only if all have arrived. */
    static void stream(Connection connection, String query, Consumer<@Nullable String[]> rows) throws SQLException {
        CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY (" + query + ") TO STDOUT");
        int width = copy.getFieldCount();
        for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
            rows.accept(fields(new String(line, 0, line.length - 1, UTF_8), width));
        }
    }

    /**
     * Gives the rows of a query that usually has few. If it has many, it is run again by {@link #stream}. That is not
     * the usual way because {@code pg_stat_statements} keeps an entry for each distinct text of a COPY.
     */
    static void streamIfLong(Connection connection, String query, Consumer<@Nullable String[]> rows)
            throws SQLException {
        List<@Nullable String[]> first = list(connection, query + " LIMIT " + LONG, Rows::texts);
        if (first.size() < LONG) {
            first.forEach(rows);
        } else {
            stream(connection, query, rows);
        }
    }

    private static @Nullable String[] texts(ResultSet row) throws SQLException {
        @Nullable String[] texts = new String[row.getMetaData().getColumnCount()];
        for (int field = 0; field < texts.length; field++) {
            texts[field] = row.getString(field + 1);
        }
        return texts;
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
