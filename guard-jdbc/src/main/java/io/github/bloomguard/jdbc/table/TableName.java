package io.github.bloomguard.jdbc.table;

/** A table, as the catalog spells it. */
public record TableName(String schema, String name) {

    /** Returns the name quoted for SQL. */
    public String sql() {
        return Identifier.quote(schema) + '.' + Identifier.quote(name);
    }

    @Override
    public String toString() {
        return schema + '.' + name;
    }
}
