package io.github.bloomguard.jdbc.internal.journal;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.bloomguard.Transaction;
import io.github.bloomguard.jdbc.internal.dialect.Daemons;
import io.github.bloomguard.spi.Freshness;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the new keys of all journals of a data source. Such a read is a sync: one round trip, which all waiting lookups
 * share.
 */
public final class JournalPoller<J extends Journal> implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(JournalPoller.class.getName());

    /** How long a lookup waits for a sync before it goes through. */
    private static final long LATE = MILLISECONDS.toNanos(250);

    /** A sync that served a crowd pauses before the next, so that a flood costs few statements. One caller never waits. */
    private static final long PAUSE_PER_LOOKUP = MICROSECONDS.toNanos(250);

    private static final long MAX_PAUSE = MILLISECONDS.toNanos(5);
    private final JournalReader<J> reader;
    private final LongSupplier clock;
    private final ExecutorService thread;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition demand = lock.newCondition();
    private final Condition synced = lock.newCondition();

    // Under the lock.
    private final List<J> journals = new ArrayList<>();
    private boolean closed;
    private boolean inFlight;
    private long sentAt;
    private long pause;
    private long notBefore;
    private @Nullable Throwable failure;

    /**
     * Starts syncing.
     *
     * @param clock gives monotonic nanoseconds
     * @param thread runs the syncs, and is stopped with this poller
     */
    public JournalPoller(JournalReader<J> reader, LongSupplier clock, ExecutorService thread) {
        this.reader = reader;
        this.clock = clock;
        this.thread = thread;
        this.notBefore = clock.getAsLong();
        thread.execute(this::run);
    }

    /** Syncs a journal until it ends. */
    public void follow(J journal) {
        lock.lock();
        try {
            if (!journals.contains(journal)) {
                journals.add(journal);
            }
            demand.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Waits until a sync covers a lookup. Returns {@link Freshness#CURRENT} if one does, and otherwise why none will. */
    public Freshness awaitCover(J journal, long began, Transaction transaction) {
        LeaseClock leases = journal.leases();
        boolean wanting = false;
        lock.lock();
        try {
            while (!journal.hasEnded() && !closed) {
                if (leases.covers(began, transaction)) {
                    return Freshness.CURRENT;
                }
                long now = clock.getAsLong();
                long left = LATE - Math.max(now - began, inFlight ? now - sentAt : 0);
                if (left <= 0 || leases.isFailing()) {
                    return Freshness.NO_SYNC;
                }
                boolean open = transaction == Transaction.OPEN;
                if (!wanting && (!open || leases.mayLease(now))) {
                    wanting = true;
                    leases.want(began, transaction);
                    demand.signal();
                }
                if (open) {
                    // It may hold locks, so it does not wait. The lease is for the lookups that follow.
                    return Freshness.NO_LEASE;
                }
                synced.awaitNanos(left);
            }
            return Freshness.NOT_READY;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Freshness.NO_SYNC;
        } finally {
            lock.unlock();
        }
    }

    /** Waits for a new sync, or for the journal to end. It outlasts a short fault, so as not to waste a long scan. */
    public void awaitSync(J journal) throws InterruptedException, SQLException {
        long began = clock.getAsLong();
        long left = SECONDS.toNanos(10);
        lock.lock();
        try {
            journal.leases().want(began, Transaction.NONE);
            demand.signal();
            while (!journal.hasEnded() && !journal.leases().hasSyncedSince(began)) {
                if (left <= 0 || closed) {
                    throw new SQLException("The journal cannot be read", failure);
                }
                left = synced.awaitNanos(left);
                if (!journal.leases().hasSyncedSince(began)) {
                    journal.leases().want(clock.getAsLong(), Transaction.NONE);
                    demand.signal();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            demand.signal();
            synced.signalAll();
        } finally {
            lock.unlock();
        }
        Daemons.stop(thread);
    }

    private void run() {
        try {
            while (awaitDue()) {
                syncIfDue();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits until a sync is due, and returns false once closed. */
    private boolean awaitDue() throws InterruptedException {
        lock.lock();
        try {
            for (long wait = review(); !closed && wait > 0; wait = review()) {
                demand.awaitNanos(wait);
            }
            return !closed;
        } finally {
            lock.unlock();
        }
    }

    /** Sends one sync if one is due now, and returns whether it has. */
    boolean syncIfDue() {
        List<J> round;
        lock.lock();
        try {
            round = review() > 0 ? List.of() : send(clock.getAsLong());
        } finally {
            lock.unlock();
        }
        if (!round.isEmpty()) {
            sync(round);
        }
        return !round.isEmpty();
    }

    /** Lets go of ended journals and stopped leases. Returns 0 if a sync is due, else how long to wait before looking again. */
    private long review() {
        journals.removeIf(Journal::hasEnded);
        long now = clock.getAsLong();
        long due = Long.MAX_VALUE;
        long review = Long.MAX_VALUE;
        for (J journal : journals) {
            if (journal.leases().takeRelease(now)) {
                reader.release(journal);
            }
            due = Math.min(due, journal.leases().nanosUntilDue(now));
            review = Math.min(review, journal.leases().nanosUntilReview(now));
        }
        return due <= 0 && notBefore - now <= 0 ? 0 : Math.max(1, Math.max(review, notBefore - now));
    }

    private List<J> send(long now) {
        List<J> round = journals.stream()
                .filter(journal -> journal.leases().isNearlyDue(now))
                .toList();
        int served = 0;
        for (J journal : round) {
            served += journal.leases().send(now);
        }
        pause = Math.min(MAX_PAUSE, Math.max(0, served - 1) * PAUSE_PER_LOOKUP);
        sentAt = now;
        inFlight = true;
        return round;
    }

    private void sync(List<J> round) {
        try {
            finish(reader.read(round), null);
        } catch (SQLException | RuntimeException | Error e) {
            finish(now -> round.forEach(journal -> journal.leases().failed(now)), e);
        }
    }

    private void finish(LongConsumer outcome, @Nullable Throwable failed) {
        boolean changed;
        lock.lock();
        try {
            long now = clock.getAsLong();
            outcome.accept(now);
            changed = !closed && (failed == null) != (failure == null);
            failure = failed;
            inFlight = false;
            notBefore = now + pause;
            synced.signalAll();
        } finally {
            lock.unlock();
        }
        if (changed && failed != null) {
            LOG.log(WARNING, () -> "The journal cannot be read, so lookups go through until it can: " + failed);
        } else if (changed) {
            LOG.log(INFO, "The journal can be read again");
        }
    }
}
