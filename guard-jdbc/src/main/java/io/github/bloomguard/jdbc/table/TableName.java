package io.github.bloomguard.jdbc.table;

/** A table, as the catalog spells it. */
public record TableName(String schema, String name) {

    /** Returns the name quoted for SQL. */
    public String sql() {
        return quote(schema) + '.' + quote(name);
    }

    /** Quotes any name for SQL. */
    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public String toString() {
        return schema + '.' + name;
    }
}
