package io.github.bloomguard.jdbc.h2;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.jdbc.table.KeyColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import org.h2.engine.Database;
import org.h2.schema.TriggerObject;
import org.h2.table.Column;
import org.h2.table.Table;

/** One unbroken stretch of reporting, from one table's trigger to one guard. Once ended, it stays ended. */
final class Subscription {
    private final KeyColumns key;
    private final ChangeFeed.Listener listener;
    private final Database database;
    private final Table table;
    private final TriggerObject definition;
    private final KeyTrigger trigger;
    private final String[] names;
    private final Column[] columns;
    private final int[] positions;
    private volatile boolean ended;

    Subscription(
            KeyColumns key, ChangeFeed.Listener listener, Table table, TriggerObject definition, KeyTrigger trigger) {
        this.key = key;
        this.listener = listener;
        this.database = table.getDatabase();
        this.table = table;
        this.definition = definition;
        this.trigger = trigger;
        this.names = key.columns().toArray(String[]::new);
        this.columns = key.columns().stream().map(table::getColumn).toArray(Column[]::new);
        this.positions = Arrays.stream(columns)
                .mapToInt(column -> column.getColumnId() + 1)
                .toArray();
    }

    Database database() {
        return database;
    }

    /** Grows whenever the table, a column or the schema is renamed, also if it gets its old name back. */
    long catalogVersion() {
        return table.getModificationId() + table.getSchema().getModificationId();
    }

    /** Runs in the writer's thread, which must not fail whatever goes wrong here. */
    void written(ResultSet row) {
        try {
            Object canonical = H2Scan.keyOf(row, positions, key);
            if (canonical != null) {
                listener.written(canonical);
            }
        } catch (SQLException | RuntimeException e) {
            end("the key of a written row could not be read");
        }
    }

    /**
     * Tells whether the trigger has seen every write since this began, and the guard's names still mean what it watches.
     * H2 calls no trigger for a rename, and calls {@code remove} only after the trigger has stopped firing, so every
     * absent lookup checks this. It reads a few fields and does no I/O.
     */
    boolean isIntact() {
        if (!ended && !isInPlace()) {
            end("the table or a key column was renamed, or the trigger was dropped");
        }
        return !ended;
    }

    private boolean isInPlace() {
        try {
            for (int part = 0; part < columns.length; part++) {
                if (!names[part].equals(columns[part].getName())) {
                    return false;
                }
            }
            return trigger.isLoaded()
                    && key.table().equals(table.getName())
                    && key.schema().equals(table.getSchema().getName())
                    && Objects.requireNonNull(table.getTriggers()).contains(definition);
        } catch (RuntimeException droppedMeanwhile) {
            return false;
        }
    }

    /** The listener hears first, so that no new subscription can vouch for the old filter. */
    synchronized void end(String reason) {
        if (!ended) {
            listener.lost(reason);
            ended = true;
            trigger.subscriptions().remove(this);
        }
    }
}
