package io.github.bloomguard.jdbc.internal.sql;

import static io.github.bloomguard.jdbc.internal.sql.NoLookup.require;

import io.github.bloomguard.jdbc.internal.sql.Lookup.Table;
import io.github.bloomguard.shaded.jsqlparser.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The names that one query's columns may refer to. H2 can be set to ignore their case, so a clash in any case counts. */
final class Scope {
    private static final int MAX_SOURCES = 100;

    /** An item of FROM. A subquery has no table. */
    private record Source(
            String name, boolean aliased, @Nullable Table table) {}

    private final Outline outline;
    private final List<Source> sources = new ArrayList<>();
    private final Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private boolean mergesColumns;

    Scope(Outline outline) {
        this.outline = outline;
    }

    void addTable(Table table, @Nullable String alias) {
        add(new Source(alias == null ? table.name() : alias, alias != null, table));
    }

    void addSubquery(String alias) {
        add(new Source(alias, true, null));
    }

    /** An alias in the select list, which H2 lets a condition use. */
    void addLabel(String label) {
        labels.add(label);
    }

    /** After USING or NATURAL, a bare name may stand for whichever of two columns is not null. */
    void mergeColumns() {
        mergesColumns = true;
    }

    /** Whether the column is surely of this query, and not of one around it. */
    boolean owns(Column column) {
        return isQualified(column) && source(column) != null;
    }

    /** The tables that the column may belong to. There are none if it may be anything but a table's column. */
    List<Table> tables(Column column) {
        if (isQualified(column)) {
            Source source = source(column);
            return source == null || source.table() == null ? List.of() : List.of(source.table());
        }
        List<Table> tables = new ArrayList<>();
        if (!mergesColumns && !labels.contains(outline.name(column.getColumnName()))) {
            for (Source source : sources) {
                if (source.table() != null) {
                    tables.add(source.table());
                }
            }
        }
        return tables;
    }

    static boolean isQualified(Column column) {
        return column.getTable() != null && column.getTable().getName() != null;
    }

    private void add(Source source) {
        require(sources.size() < MAX_SOURCES);
        require(sources.stream().noneMatch(other -> other.name().equalsIgnoreCase(source.name())));
        sources.add(source);
    }

    private @Nullable Source source(Column column) {
        String name = outline.name(column.getTable().getName());
        String schema = column.getTable().getSchemaName();
        for (Source source : sources) {
            if (source.name().equals(name)) {
                Table table = source.aliased() ? null : source.table();
                return schema == null || (table != null && outline.name(schema).equals(table.schema())) ? source : null;
            }
        }
        return null;
    }
}
