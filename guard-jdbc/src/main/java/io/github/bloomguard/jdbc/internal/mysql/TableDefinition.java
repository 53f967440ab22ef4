package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code SHOW CREATE TABLE} says. {@code information_schema} hides temporary tables, and on MariaDB it hides foreign keys
 * from a user who may only read.
 */
record TableDefinition(String sql) {
    private static final int DENIED = 1142;

    /** In backticks, in double quotes or bare, as the session's settings have it. */
    private static final String NAME = "(?:`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[^\\s`\",.()]++)";

    private static final String NAMES = NAME + "(?:[,.] ?" + NAME + ")*+";
    private static final Pattern ONE_NAME = Pattern.compile(NAME);
    private static final Pattern FOREIGN_KEY = Pattern.compile("CONSTRAINT (" + NAME + ") FOREIGN KEY \\((" + NAMES
            + ")\\) REFERENCES " + NAMES + " ?\\(" + NAMES + "\\)([A-Z ]*+)");

    /** @param actions such as {@code ON DELETE SET NULL ON UPDATE CASCADE} */
    record ForeignKey(String name, List<String> columns, String actions) {

        /** Tells whether it can give its columns another value than NULL. */
        boolean makesKeys() {
            return actions.contains("ON UPDATE CASCADE") || actions.contains("SET DEFAULT");
        }

        boolean changesColumns() {
            return makesKeys() || actions.contains("SET NULL");
        }
    }

    static TableDefinition of(Connection connection, TableName table) throws SQLException {
        try {
            return new TableDefinition(
                    Rows.one(connection, "SHOW CREATE TABLE " + Names.quote(table), row -> row.getString(2)));
        } catch (SQLException e) {
            if (e.getErrorCode() == DENIED) {
                throw new GuardException(
                        "This user may not see the definition of " + table + ", whose foreign keys could change a key"
                                + " without a trigger. Grant it SELECT on the whole table.",
                        e);
            }
            throw e;
        }
    }

    boolean isTemporary() {
        return sql.startsWith("CREATE TEMPORARY ");
    }

    List<ForeignKey> foreignKeys() {
        List<ForeignKey> keys = new ArrayList<>();
        Matcher key = FOREIGN_KEY.matcher(sql);
        while (key.find()) {
            List<String> columns = ONE_NAME.matcher(key.group(2))
                    .results()
                    .map(name -> unquoted(name.group()))
                    .toList();
            keys.add(
                    new ForeignKey(unquoted(key.group(1)), columns, key.group(3).strip()));
        }
        return keys;
    }

    private static String unquoted(String name) {
        String quote = name.substring(0, 1);
        return quote.equals("`") || quote.equals("\"")
                ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
                : name;
    }
}
