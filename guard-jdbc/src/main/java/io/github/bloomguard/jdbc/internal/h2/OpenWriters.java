package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.jdbc.internal.dialect.WriterWait;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.h2.engine.Database;
import org.h2.mvstore.tx.Transaction;

/**
 * Lists H2's transactions that hold uncommitted rows. A scan must wait for them: it cannot see their rows, and no
 * trigger will report those again.
 */
final class OpenWriters {
    private final WriterWait<Transaction> wait;

    /** The clock gives monotonic nanoseconds. */
    OpenWriters(LongSupplier clock) {
        this.wait = new WriterWait<>(clock);
    }

    /** Returns once the transactions that have written by now have ended, or {@code wanted} turns false. */
    void await(Database database, BooleanSupplier wanted) throws InterruptedException {
        wait.await(in(database), writer -> writer.getStatus() != Transaction.STATUS_CLOSED, wanted);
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
