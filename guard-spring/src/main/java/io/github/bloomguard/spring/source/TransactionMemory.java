package io.github.bloomguard.spring.source;

import io.github.bloomguard.Transaction;
import java.sql.Connection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Remembers what the database said of each connection in one transaction, since asking can cost a round trip.
 *
 * <p>It is a synchronization because Spring suspends, resumes and drops those with their transaction. Connections, their
 * holders and sessions can all outlive one.
 */
final class TransactionMemory implements TransactionSynchronization {
    /** By the destination that the asker expects, if any: two guards on one connection may differ in that. */
    private final Map<@Nullable Destination, IdentityHashMap<Connection, Transaction>> answers = new HashMap<>(2);

    private boolean ended;

    private TransactionMemory() {}

    static Transaction recall(
            Connection connection, @Nullable Destination expected, Function<Connection, Transaction> ask) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return ask.apply(connection);
        }
        TransactionMemory memory = current();
        var answers = memory.answers.computeIfAbsent(expected, unused -> new IdentityHashMap<>(2));
        // A connection in auto-commit is no part of the transaction, and may start one of its own.
        Transaction known = memory.ended ? null : answers.get(connection);
        if (known == null || known == Transaction.NONE) {
            known = ask.apply(connection);
            answers.put(connection, known);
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
