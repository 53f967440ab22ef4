package io.github.bloomguard.jdbc.h2;

import io.github.bloomguard.jdbc.table.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.h2.table.Table;
import org.h2.tools.TriggerAdapter;
import org.jspecify.annotations.Nullable;

/**
 * The trigger that reports a table's written rows to all of its guards in this JVM. H2 creates it by this name, which
 * database files store, so the name must not change.
 */
public final class KeyTrigger extends TriggerAdapter {

    /*
     * A table has one trigger however many guards watch it, and keeps it while they mend. H2 edits a table's list of
     * triggers without a lock, so adding or dropping one while a writer runs another could fail that writer, or make it
     * skip a trigger.
     *
     * Triggers are found by H2's table object, not by name: ALTER TABLE builds a new table under a temporary name,
     * with a new instance of this class, and renames it into place.
     */

    private static final Map<Table, KeyTrigger> LOADED = new ConcurrentHashMap<>();

    private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
    private volatile @Nullable Table table;

    static @Nullable KeyTrigger on(Table table) {
        return LOADED.get(table);
    }

    List<Subscription> subscriptions() {
        return subscriptions;
    }

    boolean isLoaded() {
        return table != null;
    }

    @Override
    public void init(Connection connection, String schema, String name, String tableName, boolean before, int type)
            throws SQLException {
        Table found = H2Engine.find(H2Engine.database(connection), new TableName(schema, tableName));
        if (found != null) {
            table = found;
            LOADED.put(found, this);
        }
    }

    /** The adapter converts only the columns that are read. Converting a whole row can fail, and the write with it. */
    @Override
    public void fire(Connection connection, @Nullable ResultSet oldRow, @Nullable ResultSet newRow) {
        if (newRow != null) {
            for (Subscription subscription : subscriptions) {
                subscription.written(newRow);
            }
        }
    }

    @Override
    public void remove() {
        unload("the table was altered or dropped, or its trigger was dropped");
    }

    @Override
    public void close() {
        unload("the database was closed");
    }

    private void unload(String reason) {
        Table was = table;
        table = null;
        if (was != null) {
            LOADED.remove(was, this);
        }
        subscriptions.forEach(subscription -> subscription.end(reason));
    }
}
