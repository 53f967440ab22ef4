package io.github.bloomguard.jdbc.internal.dialect;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import java.util.stream.Collectors;

/** Names in double quotes, as the SQL standard has them, for the dialects that follow it. */
public final class StandardSql {
    private StandardSql() {}

    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quote(TableName table) {
        return quote(table.schema()) + '.' + quote(table.name());
    }

    /** Returns a query for the keys of all rows. */
    public static String selectAll(TableKey key) {
        return key.columns().stream().map(StandardSql::quote).collect(Collectors.joining(", ", "SELECT ", " FROM "))
                + quote(key.tableName());
    }

    /** Returns a query from FROM on, with a parameter for each column. */
    public static String fromWhere(KeyQuery query) {
        return query.key().columns().stream()
                .map(column -> query.upperCased().contains(column)
                        ? "upper(" + quote(column) + ") = upper(?)"
                        : quote(column) + " = ?")
                .collect(Collectors.joining(" AND ", "FROM " + quote(query.key().tableName()) + " WHERE ", ""));
    }
}
