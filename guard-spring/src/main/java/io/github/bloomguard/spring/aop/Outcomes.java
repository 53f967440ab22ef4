package io.github.bloomguard.spring.aop;

import io.github.bloomguard.spring.method.Answer;
import java.io.IOException;
import java.lang.reflect.Array;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * Tells whether what a method really gave is its absent answer, without changing it for the caller.
 *
 * @param answer the method's own, with no validation around it
 */
record Outcomes(Answer answer, InnerAdvice inner) {
    /** Failures of the surroundings, which say nothing of the key. */
    private static final List<Class<? extends Throwable>> UNRELATED = List.of(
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

    enum Outcome {
        ABSENT,
        OTHER,
        UNKNOWN
    }

    private record Thrown(Throwable exception) {}

    /** Runs the call, and then the action if it has this outcome. A future or a stream shows that only later. */
    @Nullable
    Object watch(MethodInvocation call, Outcome awaited, Runnable action) throws Throwable {
        Object result;
        try {
            result = call.proceed();
        } catch (Throwable thrown) {
            runIf(awaited, () -> ofException(call, thrown), action);
            throw thrown;
        }
        if (awaited == Outcome.ABSENT && result instanceof Optional<?> row && row.isPresent()) {
            // The commonest result, often from a cache, is spared the tests for interfaces below.
            return result;
        }
        Class<?> declared = call.getMethod().getReturnType();
        if (declared == Stream.class && result instanceof Stream<?> rows) {
            return WatchedStream.of(
                    rows,
                    empty -> runIf(awaited, () -> empty ? ofValue(call, List.of(), true) : Outcome.OTHER, action));
        }
        if (result instanceof CompletableFuture<?> future) {
            var unused = future.whenComplete((value, thrown) -> runIf(
                    awaited, () -> thrown == null ? ofValue(call, value, false) : ofException(call, thrown), action));
        } else {
            runIf(awaited, () -> ofValue(call, result, false), action);
        }
        return result;
    }

    private static void runIf(Outcome awaited, Supplier<Outcome> outcome, Runnable action) {
        try {
            if (outcome.get() == awaited) {
                action.run();
            }
        } catch (RuntimeException unreadable) {
            // A result that cannot be inspected is still the caller's.
        }
    }

    private Outcome ofValue(MethodInvocation call, @Nullable Object value, boolean streamed) {
        if (isLazy(value)) {
            return Outcome.UNKNOWN;
        }
        if (!mayBeNothing(value)) {
            return Outcome.OTHER;
        }
        Object expected = expected(call);
        if (expected == Outcome.UNKNOWN) {
            return Outcome.UNKNOWN;
        }
        boolean same;
        if (expected instanceof Stream<?>) {
            same = streamed;
        } else if (expected instanceof Collection<?>) {
            if (value != null && !(value instanceof Collection<?>)) {
                // An Iterable may be good for one pass only.
                return Outcome.UNKNOWN;
            }
            same = value != null;
        } else if (expected instanceof Iterable<?>
                && value instanceof Iterable<?> page
                && page.getClass() != expected.getClass()) {
            // Pages of different classes are never equal.
            same = !page.iterator().hasNext();
        } else {
            same = Objects.deepEquals(expected, value);
        }
        return same ? Outcome.ABSENT : Outcome.OTHER;
    }

    private Outcome ofException(MethodInvocation call, Throwable failure) {
        Throwable thrown = failure instanceof CompletionException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
        Object expected = expected(call);
        if (expected instanceof Thrown absent && absent.exception().getClass() == thrown.getClass()) {
            return isUnrelated(thrown.getCause()) ? Outcome.UNKNOWN : Outcome.ABSENT;
        }
        if (expected == null && inner.standsForNull(thrown)) {
            return Outcome.ABSENT;
        }
        return expected == Outcome.UNKNOWN || inner.isRefusal(thrown) || isUnrelated(thrown)
                ? Outcome.UNKNOWN
                : Outcome.OTHER;
    }

    /** The absent answer, taken out of its future. It is UNKNOWN where the answer would have run the method. */
    private @Nullable Object expected(MethodInvocation call) {
        try {
            Object value = answer.to(new InnerAdvice.Answered(call, again -> Outcome.UNKNOWN));
            return value instanceof CompletableFuture<?> future
                    ? future.handle((done, thrown) -> thrown == null ? done : new Thrown(thrown))
                            .join()
                    : value;
        } catch (Throwable thrown) {
            return new Thrown(thrown);
        }
    }

    /** Looking into one of these would use it up, or load it. */
    private static boolean isLazy(@Nullable Object value) {
        return value instanceof Stream<?>
                || ((value instanceof Collection<?> || value instanceof Map<?, ?>)
                        && value.getClass().getName().startsWith("org.hibernate."));
    }

    /** Spares a call that found something the making of an answer. */
    private static boolean mayBeNothing(@Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.isEmpty();
        }
        if (value instanceof Collection<?> rows) {
            return rows.isEmpty();
        }
        if (value instanceof Map<?, ?> rows) {
            return rows.isEmpty();
        }
        return value == null
                || value instanceof Iterable<?>
                || (value instanceof Boolean found && !found)
                || (value instanceof Number count && count.doubleValue() == 0)
                || (value.getClass().isArray() && Array.getLength(value) == 0);
    }

    private static boolean isUnrelated(@Nullable Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(cause -> UNRELATED.stream().anyMatch(type -> type.isInstance(cause)));
    }
}
