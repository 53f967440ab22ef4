package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.catalog.TableName;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Names and texts as SQL, in forms that every {@code sql_mode} reads alike. */
final class Names {
    private Names() {}

    static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    static String quote(TableName table) {
        return quote(table.schema()) + '.' + quote(table.name());
    }

    static String literal(String text) {
        return "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'";
    }
}
