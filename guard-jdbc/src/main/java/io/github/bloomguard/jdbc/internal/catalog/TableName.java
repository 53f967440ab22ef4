package io.github.bloomguard.jdbc.internal.catalog;

/** A table, as the catalog spells it. */
public record TableName(String schema, String name) {

    @Override
    public String toString() {
        return schema + '.' + name;
    }
}
