package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.dialect.KeyQuery;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.spi.Comparison;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Asks the server whether a row has a key, or may have it once an open transaction ends. */
record MySqlComparison(OwnSessions sessions, KeyQuery query) implements Comparison {

    /*
     * The feed reports a key before its writer commits, and not again. So a row that an open transaction has written must
     * count, even one that it has deleted since, which a rollback to a savepoint brings back. Only a locking read meets them
     * all. It waits for no lock, takes none on gaps, and ends with its statement.
     *
     * A plain read comes first. So a committed row that has the key is never locked, and nor is a table that takes longer
     * than the time limit to search.
     */

    /** The longest that a writer can wait for the locking read. */
    private static final int TIMEOUT_MS = 100;

    /** What {@code NOWAIT} raises on MariaDB, and on MySQL. */
    private static final Set<Integer> LOCKED = Set.of(1205, 3572);

    @Override
    public boolean findsRow(Object key) throws SQLException {
        String condition = condition(query.parameters(key));
        if (condition == null) {
            return true;
        }
        String read = "SELECT 1 FROM " + Names.quote(query.key().tableName()) + " WHERE " + condition + " LIMIT 1";
        String lock = sessions.server().isMariaDb() ? " LOCK IN SHARE MODE NOWAIT" : " FOR SHARE NOWAIT";
        return sessions.run(TIMEOUT_MS, connection -> finds(connection, read) || finds(connection, read + lock));
    }

    private static boolean finds(Connection connection, String read) throws SQLException {
        try {
            return !Rows.list(connection, read, row -> true).isEmpty();
        } catch (SQLException e) {
            if (LOCKED.contains(e.getErrorCode())) {
                return true;
            }
            throw e;
        }
    }

    /** Has literals, since a driver may escape parameters for another {@code sql_mode} than the session's. Null in doubt. */
    private @Nullable String condition(List<?> values) {
        StoredKeys stored = new StoredKeys(query.key());
        StringJoiner terms = new StringJoiner(" AND ");
        for (int part = 0; part < values.size(); part++) {
            String column = query.key().columns().get(part);
            ColumnType type = stored.type(part);
            Object value = values.get(part);
            if (type.canonical(value) == null) {
                return null;
            }
            if (!query.upperCased().contains(column)) {
                terms.add(Names.quote(column) + " = " + type.literal(value));
            } else if (type instanceof TextType && value.toString().chars().allMatch(MySqlComparison::hasAgreedCase)) {
                // The application's connection decides what its upper case is, and may be Turkish.
                String text = value.toString();
                terms.add("upper(" + Names.quote(column) + ") IN (" + type.literal(upper(text)) + ", "
                        + type.literal(upper(text.replace('i', 'İ'))) + ")");
            } else {
                return null;
            }
        }
        return terms.toString();
    }

    /** Caseless characters, and the Latin and Cyrillic letters that every version of Unicode maps alike. */
    private static boolean hasAgreedCase(int code) {
        return code < 0x180 || (code >= 0x400 && code < 0x450) || Character.toUpperCase(code) == code;
    }

    private static String upper(String text) {
        StringBuilder upper = new StringBuilder();
        text.codePoints().map(Character::toUpperCase).forEach(upper::appendCodePoint);
        return upper.toString();
    }
}
