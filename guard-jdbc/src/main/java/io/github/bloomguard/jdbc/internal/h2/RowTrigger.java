package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.jdbc.internal.catalog.TableName;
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

/** The trigger that reports a table's written rows to all of its guards in this JVM. */
public abstract class RowTrigger extends TriggerAdapter {

    /*
     * A table has one trigger however many guards watch it, and keeps it while they recover. H2 edits a table's list of
     * triggers without a lock, so adding or dropping one while a writer runs another could fail that writer, or make it
     * skip a trigger.
     *
     * Triggers are found by H2's table object, not by name: ALTER TABLE builds a new table under a temporary name,
     * with a new instance of this class, and renames it into place.
     */

    /** Deletes have a trigger of their own, so that only a table with a deleting filter pays for them. */
    enum Events {
        WRITES("INSERT, UPDATE", INSERT | UPDATE),
        DELETES("DELETE", DELETE);

        final String sql;
        final int mask;

        Events(String sql, int mask) {
            this.sql = sql;
            this.mask = mask;
        }

        static Events of(int mask) {
            return mask == DELETE ? DELETES : WRITES;
        }
    }

    /** Hears from the trigger, in the writer's thread. */
    interface Subscriber {
        void changed(Connection writer, @Nullable ResultSet oldRow, @Nullable ResultSet newRow);

        void end(String reason);
    }

    /** The subclass that H2 is told to create. */
    static final String CLASS_NAME = "io.github.bloomguard.jdbc.h2.KeyTrigger";

    private record Place(Table table, Events events) {}

    private static final Map<Place, RowTrigger> LOADED = new ConcurrentHashMap<>();

    private final List<Subscriber> subscriptions = new CopyOnWriteArrayList<>();
    private volatile @Nullable Place place;

    static @Nullable RowTrigger on(Table table, Events events) {
        return LOADED.get(new Place(table, events));
    }

    List<Subscriber> subscriptions() {
        return subscriptions;
    }

    boolean isLoaded() {
        return place != null;
    }

    @Override
    public void init(Connection connection, String schema, String name, String tableName, boolean before, int type)
            throws SQLException {
        Table found = H2Engine.find(H2Engine.database(connection), new TableName(schema, tableName));
        if (found != null) {
            Place own = new Place(found, Events.of(type));
            place = own;
            LOADED.put(own, this);
        }
    }

    /** The adapter converts only the columns that are read. Converting a whole row can fail, and the write with it. */
    @Override
    public void fire(Connection connection, @Nullable ResultSet oldRow, @Nullable ResultSet newRow) {
        for (Subscriber subscription : subscriptions) {
            subscription.changed(connection, oldRow, newRow);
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
        Place was = place;
        place = null;
        if (was != null) {
            LOADED.remove(was, this);
        }
        subscriptions.forEach(subscription -> subscription.end(reason));
    }
}
