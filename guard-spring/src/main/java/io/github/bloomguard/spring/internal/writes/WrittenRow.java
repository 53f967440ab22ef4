package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.jdbc.internal.writes.Writer;
import io.github.bloomguard.spring.internal.plan.LooseNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The values that one insert or update gives one row, by column. They are worked out only for the columns of a guarded
 * key.
 */
public final class WrittenRow {
    /** Of no column's type, so a writer counts it as a missed key. */
    public static final Object UNKNOWN = new Object();

    private final boolean inserts;
    private final Map<String, Supplier<@Nullable Object>> assigned = new HashMap<>();
    private final Map<String, Supplier<@Nullable Object>> matched = new HashMap<>();

    public WrittenRow(boolean inserts) {
        this.inserts = inserts;
    }

    /** A column that the statement sets. */
    public void assign(String column, Supplier<@Nullable Object> value) {
        assigned.put(LooseNames.bare(column), assigns(column) ? () -> UNKNOWN : value);
    }

    /** A column by which the statement finds its row. */
    public void match(String column, Supplier<@Nullable Object> value) {
        matched.put(LooseNames.bare(column), value);
    }

    public boolean assigns(String column) {
        return assigned.containsKey(LooseNames.bare(column));
    }

    public boolean knows(String column) {
        return assigns(column) || matched.containsKey(LooseNames.bare(column));
    }

    public void report(Writer writer, ApplicationFeed feed) {
        List<String> columns = feed.key().columns();
        if (!inserts && columns.stream().noneMatch(this::assigns)) {
            return;
        }
        try {
            List<@Nullable Object> values = new ArrayList<>();
            for (int part = 0; part < columns.size(); part++) {
                String column = LooseNames.bare(columns.get(part));
                Supplier<@Nullable Object> value = assigned.getOrDefault(column, matched.get(column));
                Object given = value != null ? value.get() : inserts && !feed.mayBeFilled(part) ? null : UNKNOWN;
                values.add(inserts && feed.generatesFor(part, given) ? UNKNOWN : given);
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
