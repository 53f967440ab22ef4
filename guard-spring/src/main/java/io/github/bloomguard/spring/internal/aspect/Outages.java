package io.github.bloomguard.spring.internal.aspect;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * Recognises exceptions that come from an outage, such as a lost connection. Probation ignores such a run, since it
 * shows nothing of what the method does with an absent key.
 */
final class Outages {
    private static final List<Class<? extends Throwable>> KINDS = List.of(
            Error.class,
            SQLException.class,
            IOException.class,
            InterruptedException.class,
            TimeoutException.class,
            CancellationException.class,
            RejectedExecutionException.class,
            TransactionException.class,
            DataAccessResourceFailureException.class,
            RecoverableDataAccessException.class,
            TransientDataAccessException.class);

    /** Causes can form a ring. */
    private static final int MAX_CAUSES = 32;

    private Outages() {}

    static boolean explain(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(cause -> KINDS.stream().anyMatch(type -> type.isInstance(cause)));
    }
}
