package io.github.bloomguard.jdbc.postgres;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.table.Daemons;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Syncs all journals of a data source, one round trip at a time, which all waiting lookups share. */
final class Syncer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Syncer.class.getName());

    /** How long a lookup waits for a sync before it goes through. */
    private static final long LATE = MILLISECONDS.toNanos(250);

    /** A sync that served a crowd pauses before the next, so that a flood costs few statements. One caller never waits. */
    private static final long PAUSE_PER_LOOKUP = MICROSECONDS.toNanos(250);

    private static final long MAX_PAUSE = MILLISECONDS.toNanos(5);
    private static final int TIMEOUT_MS = 2_000;

    /** After a time-out, in case it was a long backlog and not a dead connection. */
    private static final int LONG_TIMEOUT_MS = 30_000;

    private final Sessions sessions;
    private final Consumer<Watch> release;
    private final ExecutorService thread = Daemons.start("sync");
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition demand = lock.newCondition();
    private final Condition synced = lock.newCondition();

    // Under the lock.
    private final List<Journal> journals = new ArrayList<>();
    private boolean closed;
    private boolean inFlight;
    private long sentAt;
    private long pause;
    private long notBefore = System.nanoTime();
    private @Nullable Throwable failure;

    /** Starts syncing. {@code release} hears of each watch whose leases have stopped, and must not block. */
    Syncer(Sessions sessions, Consumer<Watch> release) {
        this.sessions = sessions;
        this.release = release;
        thread.execute(this::run);
    }

    /** Syncs a journal until it ends. */
    void follow(Journal journal) {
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

    /** Waits until a sync covers a lookup. Returns {@link Verdict#ABSENT} if one does, and otherwise why none will. */
    Verdict awaitCover(Journal journal, long began, Transaction transaction) {
        Coverage coverage = journal.coverage();
        boolean wanting = false;
        lock.lock();
        try {
            while (!journal.hasEnded() && !closed) {
                if (coverage.covers(began, transaction)) {
                    return Verdict.ABSENT;
                }
                long now = System.nanoTime();
                long left = LATE - Math.max(now - began, inFlight ? now - sentAt : 0);
                if (left <= 0 || coverage.isFailing()) {
                    return Verdict.NO_SYNC;
                }
                boolean open = transaction == Transaction.OPEN;
                if (!wanting && (!open || coverage.mayLease(now))) {
                    wanting = true;
                    coverage.want(began, transaction);
                    demand.signal();
                }
                if (open) {
                    // It may hold locks, so it does not wait. The lease is for the lookups that follow.
                    return Verdict.NO_LEASE;
                }
                synced.awaitNanos(left);
            }
            return Verdict.NOT_READY;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Verdict.NO_SYNC;
        } finally {
            lock.unlock();
        }
    }

    /** Waits for a new sync, or for the journal to end. It outlasts a short fault, so as not to waste a long scan. */
    void awaitSync(Journal journal) throws InterruptedException, SQLException {
        long began = System.nanoTime();
        long left = SECONDS.toNanos(10);
        lock.lock();
        try {
            journal.coverage().want(began, Transaction.NONE);
            demand.signal();
            while (!journal.hasEnded() && !journal.coverage().hasSyncedSince(began)) {
                if (left <= 0 || closed) {
                    throw new SQLException("The journal cannot be read", failure);
                }
                left = synced.awaitNanos(left);
                if (!journal.coverage().hasSyncedSince(began)) {
                    journal.coverage().want(System.nanoTime(), Transaction.NONE);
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
            for (List<Journal> round = nextRound(); !round.isEmpty(); round = nextRound()) {
                sync(round);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits until a sync is due, and returns its journals; none once closed. */
    private List<Journal> nextRound() throws InterruptedException {
        lock.lock();
        try {
            while (!closed) {
                journals.removeIf(Journal::hasEnded);
                long now = System.nanoTime();
                long due = Long.MAX_VALUE;
                long review = Long.MAX_VALUE;
                for (Journal journal : journals) {
                    if (journal.coverage().takeRelease(now)) {
                        release.accept(journal.watch());
                    }
                    due = Math.min(due, journal.coverage().nanosUntilDue(now));
                    review = Math.min(review, journal.coverage().nanosUntilReview(now));
                }
                if (due <= 0 && notBefore - now <= 0) {
                    return send(now);
                }
                demand.awaitNanos(Math.max(review, notBefore - now));
            }
            return List.of();
        } finally {
            lock.unlock();
        }
    }

    private List<Journal> send(long now) {
        List<Journal> round = journals.stream()
                .filter(journal -> journal.coverage().isNearlyDue(now))
                .toList();
        int served = 0;
        for (Journal journal : round) {
            served += journal.coverage().send(now);
        }
        pause = Math.min(MAX_PAUSE, Math.max(0, served - 1) * PAUSE_PER_LOOKUP);
        sentAt = now;
        inFlight = true;
        return round;
    }

    private void sync(List<Journal> round) {
        List<Journal.Reply> replies =
                round.stream().map(journal -> journal.new Reply()).toList();
        String query = IntStream.range(0, replies.size())
                .mapToObj(tag -> replies.get(tag).query(tag))
                .collect(Collectors.joining(" UNION ALL "));
        Throwable failed = null;
        try {
            boolean timedOut = failure != null && failure.getCause() instanceof SocketTimeoutException;
            sessions.call(timedOut ? LONG_TIMEOUT_MS : TIMEOUT_MS, connection -> {
                Rows.streamIfLong(
                        connection,
                        query,
                        row -> replies.get(Integer.parseInt(Objects.requireNonNull(row[0])))
                                .accept(row));
                return true;
            });
        } catch (SQLException | RuntimeException | Error e) {
            failed = e;
        }
        if (failed instanceof SQLException e && isSchemaGone(e)) {
            round.forEach(journal -> journal.end("schema bloom_guard was removed or changed"));
        }
        finish(round, replies, failed);
    }

    private static boolean isSchemaGone(SQLException e) {
        return "3F000".equals(e.getSQLState()) || "42883".equals(e.getSQLState());
    }

    private void finish(List<Journal> round, List<Journal.Reply> replies, @Nullable Throwable failed) {
        boolean changed;
        lock.lock();
        try {
            long now = System.nanoTime();
            if (failed == null) {
                replies.forEach(reply -> reply.complete(now));
            } else {
                round.forEach(journal -> journal.coverage().failed(now));
            }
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
