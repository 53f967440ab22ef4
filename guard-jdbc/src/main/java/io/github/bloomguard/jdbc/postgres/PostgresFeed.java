package io.github.bloomguard.jdbc.postgres;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.Position;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.table.KeyColumns;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keys are reported after their writer commits, so the filter is current only as far as the latest sync covers. */
final class PostgresFeed implements ChangeFeed {
    private final KeyColumns key;
    private final boolean deletes;
    private final Watches watches;
    private final Syncer syncer;
    private volatile @Nullable Journal journal;
    private volatile boolean closed;

    PostgresFeed(KeyColumns key, boolean deletes, Watches watches, Syncer syncer) {
        this.deletes = deletes;
        this.key = key;
        this.watches = watches;
        this.syncer = syncer;
    }

    @Override
    public void attach(Listener listener) throws SQLException {
        Journal former = journal;
        if (former != null && !former.hasEnded()) {
            return;
        }
        Watch watch = watches.find(key, deletes);
        if (former != null && former.watch().onSearchPath() && !watch.onSearchPath()) {
            throw new GuardException("Another table named " + key.table() + " now stands before " + key.tableName()
                    + " on the search path. Remove it, or restart the application.");
        }
        Journal opened = new Journal(key, watch, listener);
        journal = opened;
        syncer.follow(opened);
        if (closed) {
            close();
        }
    }

    /** A key is reported only once its row is visible, so there is nobody to wait for. */
    @Override
    public void awaitEarlierWriters() {}

    @Override
    public void verify() throws InterruptedException, SQLException {
        Journal current = journal;
        if (current != null && !closed) {
            syncer.follow(current);
            syncer.awaitSync(current);
        }
        if (current == null || current.hasEnded()) {
            throw new GuardException("Table " + key.tableName() + " or its journal was changed during the rebuild.");
        }
    }

    @Override
    public BooleanSupplier earlierWritersEnded() {
        return () -> true;
    }

    @Override
    public @Nullable String trouble() {
        Journal current = journal;
        return current != null && current.coverage().isFailing()
                ? "the journal cannot be read, so lookups go through"
                : null;
    }

    @Override
    public @Nullable Position position() {
        Journal current = journal;
        return current == null ? null : current.position();
    }

    @Override
    public boolean hasJournal() {
        return true;
    }

    @Override
    public boolean rewind(Position position) {
        Journal rewound = journal == null ? null : journal.rewound(position);
        if (rewound != null) {
            journal = rewound;
        }
        return rewound != null;
    }

    @Override
    public Verdict confirm(Transaction transaction) {
        long began = System.nanoTime();
        Journal current = journal;
        if (current == null || current.hasEnded()) {
            return Verdict.NOT_READY;
        }
        return current.coverage().covers(began, transaction)
                ? Verdict.ABSENT
                : syncer.awaitCover(current, began, transaction);
    }

    @Override
    public void close() {
        closed = true;
        Journal current = journal;
        if (current != null) {
            current.end("the guard was closed");
        }
    }
}
