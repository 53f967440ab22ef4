package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.journal.Journal;
import io.github.bloomguard.jdbc.internal.journal.LeaseClock;
import io.github.bloomguard.spi.ChangeFeed;
import io.github.bloomguard.spi.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One guard's position in a PostgreSQL journal. It passes new keys on, and ends for good when a write may have been
 * missed.
 */
final class WatchJournal implements Journal {
    /** Further deletes of one sync stay in the filter, until the guard sees that its table has shrunk. */
    private static final int MAX_DELETES = 100_000;

    private final TableKey key;
    private final Watch watch;
    private final ChangeFeed.Listener listener;
    private final LeaseClock leases;
    private final int[] journalPositions;
    private volatile boolean ended;

    private volatile String cursor;

    WatchJournal(TableKey key, Watch watch, ChangeFeed.Listener listener) {
        this(key, watch, listener, watch.snapshot());
    }

    private WatchJournal(TableKey key, Watch watch, ChangeFeed.Listener listener, String cursor) {
        this.key = key;
        this.watch = watch;
        this.listener = listener;
        this.leases = new LeaseClock(watch.leaseMs(), System.nanoTime());
        this.journalPositions =
                key.columns().stream().mapToInt(watch.columns()::indexOf).toArray();
        this.cursor = cursor;
    }

    Watch watch() {
        return watch;
    }

    @Override
    public LeaseClock leases() {
        return leases;
    }

    /** The cursor is a {@code pg_snapshot}: the lowest open transaction, the next one, and those open in between. */
    synchronized Position position() {
        String[] snapshot = cursor.split(":", -1);
        return new Position(origin(), Long.parseLong(snapshot[0]), Long.parseLong(snapshot[1]), snapshot[2]);
    }

    /** Ends this, and returns a reading that goes on from a position, unless that is of another lineage or key. */
    @Nullable
    WatchJournal rewound(Position to) {
        if (!to.origin().equals(origin())) {
            return null;
        }
        end("the guard is loading a stored filter");
        return new WatchJournal(key, watch, listener, to.low() + ":" + to.high() + ":" + to.between());
    }

    private String origin() {
        return watch.lineage() + ' ' + key.encoding();
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    /** The listener hears first, so that no new journal can vouch for the old filter. */
    synchronized void end(String reason) {
        if (!ended) {
            listener.lost(reason);
            ended = true;
        }
    }

    /** This journal's part in one sync. */
    final class Reply {
        private @Nullable String outcome;
        private @Nullable String snapshot;
        private boolean sawKeys;
        private final List<String> deleted = new ArrayList<>();

        /** Gives rows of: the tag, then either an outcome with its lineage and snapshot, or a key, which may be "removed". */
        String query(int tag) {
            String lineage = watch.onSearchPath()
                    ? "CASE WHEN outcome IS NULL THEN NULL WHEN " + Watch.isOnSearchPath(watch.table())
                            + " THEN lineage END"
                    : "lineage";
            return "SELECT " + tag + ", outcome, " + lineage + ", snapshot, unnest(coalesce(keys, '{NULL}'))"
                    + " FROM bloom_guard.sync(" + watch.arguments() + ", " + literal(cursor) + ", "
                    + leases.asksForLease() + ", " + watch.deletes() + ")";
        }

        void accept(@Nullable String[] row) {
            if (row[1] == null) {
                acceptKey(row[4]);
                return;
            }
            if (row[1].equals("removed")) {
                if (row[4] != null && deleted.size() < MAX_DELETES) {
                    deleted.add(row[4]);
                }
                return;
            }
            outcome = row[1];
            snapshot = row[3];
            if (outcome.equals("unwatched")) {
                end("the table was dropped, renamed or unwatched, or this role may no longer read all its keys");
            } else if (outcome.equals("pruned")) {
                end("the journal was pruned beyond what this instance had read");
            } else if (!outcome.equals("locked") && !watch.lineage().equals(row[2])) {
                end("the server was restarted or replaced, or the table or its triggers were changed");
            }
        }

        private void acceptKey(@Nullable String text) {
            sawKeys = true;
            if (ended) {
                return;
            }
            try {
                listener.written(canonical(Objects.requireNonNull(text)));
            } catch (RuntimeException lost) {
                end("the journal lacks a key, or holds more than is worth reading");
            }
        }

        /** Moves the cursor, once the whole reply has been accepted. */
        void complete(long now) {
            if (ended || snapshot == null) {
                leases.failed(now);
            } else {
                advance(snapshot, deleted);
                leases.applied("leased".equals(outcome), sawKeys, now);
            }
        }
    }

    /** Deletes come after the inserts of their sync, and in one step with the cursor, so that none is reported twice. */
    private synchronized void advance(String snapshot, List<String> deleted) {
        cursor = snapshot;
        try {
            for (int next = 0; next < deleted.size() && !ended; next++) {
                listener.deleted(canonical(deleted.get(next)));
            }
        } catch (RuntimeException unreadable) {
            end("the journal holds a key that cannot be read");
        }
    }

    private Object canonical(String text) {
        int width = journalPositions.length;
        @Nullable String[] written = width == 1 ? new String[] {text} : Rows.fields(text, width);
        @Nullable String[] parts = new String[width];
        for (int part = 0; part < width; part++) {
            parts[part] = written[journalPositions[part]];
        }
        return Objects.requireNonNull(TextValues.canonical(key, parts));
    }
}
