package io.github.bloomguard.jdbc;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a guard watches, as {@code JdbcGuards.resolve} has found them. Names are as the catalog spells them. */
public final class KeyColumns {
    final TableKey key;

    KeyColumns(TableKey key) {
        this.key = key;
    }

    public String schema() {
        return key.schema();
    }

    public String table() {
        return key.table();
    }

    public List<String> columns() {
        return key.columns();
    }

    /**
     * Returns the same key with a text column compared without regard to letter case. Its guard answers lookups that have
     * {@code lower} or {@code upper} around that column, and exact ones too.
     *
     * @param column one of {@link #columns()}
     */
    public KeyColumns ignoringCase(String column) {
        return new KeyColumns(key.ignoringCase(column));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyColumns that && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
