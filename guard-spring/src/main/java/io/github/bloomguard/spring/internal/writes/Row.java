package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.jdbc.application.ApplicationFeed;
import io.github.bloomguard.jdbc.application.Writer;
import io.github.bloomguard.spring.internal.plan.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The columns that one statement gives one row. Values are worked out only for the columns of a key. */
final class Row {
    /** Of no column's type, so a writer counts it as a missed key. */
    static final Object UNKNOWN = new Object();

    private final boolean inserts;
    private final Map<String, Supplier<@Nullable Object>> assigned = new HashMap<>();
    private final Map<String, Supplier<@Nullable Object>> matched = new HashMap<>();

    Row(boolean inserts) {
        this.inserts = inserts;
    }

    /** A column that the statement sets. */
    void assign(String column, Supplier<@Nullable Object> value) {
        assigned.put(Names.bare(column), assigns(column) ? () -> UNKNOWN : value);
    }

    /** A column by which the statement finds its row. */
    void match(String column, Supplier<@Nullable Object> value) {
        matched.put(Names.bare(column), value);
    }

    boolean assigns(String column) {
        return assigned.containsKey(Names.bare(column));
    }

    boolean knows(String column) {
        return assigns(column) || matched.containsKey(Names.bare(column));
    }

    void report(Writer writer, ApplicationFeed feed) {
        List<String> columns = feed.key().columns();
        if (!inserts && columns.stream().noneMatch(this::assigns)) {
            return;
        }
        try {
            List<@Nullable Object> values = new ArrayList<>();
            for (int part = 0; part < columns.size(); part++) {
                String column = Names.bare(columns.get(part));
                Supplier<@Nullable Object> value = assigned.getOrDefault(column, matched.get(column));
                values.add(value != null ? value.get() : inserts && !feed.mayBeFilled(part) ? null : UNKNOWN);
            }
            writer.wrote(feed, values);
        } catch (RuntimeException e) {
            writer.missed(
                    feed,
                    "reading the key of a written row failed with "
                            + e.getClass().getName());
        }
    }
}
