package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.ApplicationActivity;
import io.github.bloomguard.jdbc.internal.journal.JournalPoller;
import io.github.bloomguard.jdbc.internal.journal.LeaseClock;
import io.github.bloomguard.jdbc.internal.journal.StalenessClock;
import io.github.bloomguard.jdbc.internal.journal.SyncClock;
import io.github.bloomguard.spi.ChangeFeed;
import io.github.bloomguard.spi.Freshness;
import io.github.bloomguard.spi.Position;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The write hooks of a PostgreSQL table. Its triggers write each key to a journal table, which is polled, so the filter
 * is current only up to the latest poll (a sync) or to the end of that poll's lease.
 */
final class PostgresFeed implements ChangeFeed {
    private final TableKey key;
    private final boolean deletes;
    private final Watches watches;
    private final JournalPoller<WatchJournal> poller;
    private final Duration maxStaleness;
    private final ApplicationActivity application;
    private final boolean borrows;
    private volatile @Nullable WatchJournal journal;
    private volatile boolean closed;

    PostgresFeed(
            TableKey key,
            GuardSettings settings,
            ApplicationActivity application,
            boolean borrows,
            Watches watches,
            JournalPoller<WatchJournal> poller) {
        this.deletes = settings.filter().deletes();
        this.maxStaleness = settings.maxStaleness();
        this.application = application;
        this.borrows = borrows;
        this.key = key;
        this.watches = watches;
        this.poller = poller;
    }

    @Override
    public void attach(Listener listener) throws SQLException {
        WatchJournal former = journal;
        if (former != null && !former.hasEnded()) {
            return;
        }
        Watch watch = watches.find(key, deletes, maxStaleness.isZero());
        if (former != null && former.watch().onSearchPath() && !watch.onSearchPath()) {
            throw new GuardException("Another table named " + key.table() + " now stands before " + key.tableName()
                    + " on the search path. Remove it, or restart the application.");
        }
        WatchJournal opened = new WatchJournal(key, watch, listener, clockFor(watch));
        journal = opened;
        poller.follow(opened);
        if (closed) {
            close();
        }
    }

    /** A key is reported only once its row is visible, so there is nobody to wait for. */
    @Override
    public void awaitEarlierWriters() {}

    @Override
    public void verify() throws InterruptedException, SQLException {
        WatchJournal current = journal;
        if (current != null && !closed) {
            poller.follow(current);
            poller.awaitSync(current);
        }
        if (current == null || current.hasEnded()) {
            throw new GuardException("Table " + key.tableName() + " or its journal was changed during the rebuild.");
        }
    }

    @Override
    public boolean verifyDuringScan() throws InterruptedException, SQLException {
        WatchJournal current = journal;
        if (borrows && current != null) {
            return poller.awaitSyncBriefly(current) && !current.hasEnded();
        }
        verify();
        return true;
    }

    @Override
    public BooleanSupplier earlierWritersEnded() {
        return () -> true;
    }

    @Override
    public @Nullable String trouble() {
        WatchJournal current = journal;
        return current != null && current.clock().isFailing()
                ? "the journal cannot be read, so lookups go through"
                : null;
    }

    @Override
    public @Nullable Position position() {
        WatchJournal current = journal;
        return current == null ? null : current.position();
    }

    @Override
    public boolean hasJournal() {
        return true;
    }

    @Override
    public boolean rewind(Position position) {
        WatchJournal current = journal;
        WatchJournal rewound = current == null ? null : current.rewound(position, clockFor(current.watch()));
        if (rewound != null) {
            journal = rewound;
        }
        return rewound != null;
    }

    @Override
    public Freshness confirm(Transaction transaction) {
        long began = System.nanoTime();
        WatchJournal current = journal;
        if (current == null || current.hasEnded()) {
            return Freshness.NOT_READY;
        }
        if (current.clock().covers(began, transaction)) {
            return Freshness.CURRENT;
        }
        // Like an open transaction, such a caller must not wait: the sync may need the connection that it holds.
        boolean mayStarveSync = borrows && maxStaleness.isZero() && application.callerHoldsConnection();
        return poller.awaitCover(current, began, mayStarveSync ? Transaction.OPEN : transaction);
    }

    @Override
    public void close() {
        closed = true;
        WatchJournal current = journal;
        if (current != null) {
            current.end("the guard was closed");
        }
    }

    private SyncClock clockFor(Watch watch) {
        return maxStaleness.isZero()
                ? new LeaseClock(watch.leaseMs(), System.nanoTime())
                : new StalenessClock(maxStaleness, application::commits, System.nanoTime());
    }
}
