package io.github.bloomguard.spring.source;

import io.github.bloomguard.Transaction;
import java.sql.Connection;
import java.util.IdentityHashMap;
import java.util.function.Function;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Remembers what the database said of each connection in one transaction, since asking can cost a round trip.
 *
 * <p>It is a synchronization because Spring suspends, resumes and drops those with their transaction. Connections, their
 * holders and sessions can all outlive one.
 */
final class TransactionMemory implements TransactionSynchronization {
    private final IdentityHashMap<Connection, Transaction> answers = new IdentityHashMap<>(2);
    private boolean ended;

    private TransactionMemory() {}

    static Transaction recall(Connection connection, Function<Connection, Transaction> ask) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return ask.apply(connection);
        }
        TransactionMemory memory = current();
        // A connection in auto-commit is no part of the transaction, and may start one of its own.
        Transaction known = memory.ended ? null : memory.answers.get(connection);
        if (known == null || known == Transaction.NONE) {
            known = ask.apply(connection);
            memory.answers.put(connection, known);
        }
        return known;
    }

    private static TransactionMemory current() {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof TransactionMemory memory) {
                return memory;
            }
        }
        TransactionMemory memory = new TransactionMemory();
        TransactionSynchronizationManager.registerSynchronization(memory);
        return memory;
    }

    /** Rolling back to a savepoint can make a read-only transaction writable again. */
    @Override
    public void savepointRollback(Object savepoint) {
        answers.clear();
    }

    /** Spring calls the transaction active during these callbacks, when the database is already in the next one. */
    @Override
    public void afterCommit() {
        ended = true;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
