package io.github.bloomguard.jdbc.h2;

import io.github.bloomguard.GuardException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.h2.engine.Database;
import org.h2.mvstore.tx.Transaction;

/**
 * Waits for the transactions that hold uncommitted rows. Their triggers have fired already, or there was none, and a
 * scan cannot see their rows yet.
 */
final class OpenWriters {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Duration patience;

    /** Patience is spent once for each transaction, not again by every guard and every retry. */
    private final Map<Transaction, Long> firstSeen = new WeakHashMap<>();

    OpenWriters(Duration patience) {
        this.patience = patience;
    }

    /** Returns once the transactions that have written by now have ended, or {@code wanted} turns false. */
    synchronized void await(Database database, BooleanSupplier wanted) throws InterruptedException {
        List<Transaction> writers = in(database);
        long now = System.nanoTime();
        for (Transaction writer : writers) {
            long since = firstSeen.computeIfAbsent(writer, unseen -> now);
            while (writer.getStatus() != Transaction.STATUS_CLOSED && wanted.getAsBoolean()) {
                if (System.nanoTime() - since > patience.toNanos()) {
                    throw new GuardException("A transaction has held uncommitted writes for over "
                            + patience.toSeconds() + " s, and a scan would miss them. Commit it or roll it back.");
                }
                Thread.sleep(1);
            }
        }
    }

    /** Returns a test for the end of the transactions that have written by now. */
    static BooleanSupplier ended(Database database) {
        List<Transaction> writers = in(database);
        return () -> writers.stream().allMatch(writer -> writer.getStatus() == Transaction.STATUS_CLOSED);
    }

    private static List<Transaction> in(Database database) {
        return database.getStore().getTransactionStore().getOpenTransactions().stream()
                .filter(OpenWriters::holdsWrites)
                .toList();
    }

    /** One that is prepared or half committed counts whatever its undo log says. */
    private static boolean holdsWrites(Transaction transaction) {
        return transaction.hasChanges() || transaction.getStatus() != Transaction.STATUS_OPEN;
    }
}
