package io.github.bloomguard;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a table certainly has no row with a key. Whenever it is not sure, it says why and lets the lookup
 * through. Thread-safe. Only this library implements it.
 */
public interface Guard extends AutoCloseable {

    String name();

    /**
     * Judges one key, and counts the verdict.
     *
     * @param key the value as it would be bound to the query, or a {@link List} of them for a composite key
     */
    Verdict check(@Nullable Object key, Caller caller);

    /** Judges each key as {@link #check} does, and waits for the write hooks once for all. */
    List<Verdict> checkAll(List<? extends @Nullable Object> keys, Caller caller);

    /** Lets every lookup through until {@link #resume}. The filter is kept current meanwhile. */
    void suspend();

    void resume();

    /**
     * Builds a new filter in the background while the old one serves. Requests that arrive before it starts share it.
     * If it fails, so does the future, and the guard keeps trying by itself.
     */
    CompletableFuture<Void> rebuild();

    /** Waits until the first build has ended, whether or not it succeeded. */
    void awaitWarmUp() throws InterruptedException;

    /** Waits until the guard has a filter that it trusts, and returns whether it has. */
    boolean awaitReady(Duration timeout) throws InterruptedException;

    GuardStatus status();

    /** Writes a snapshot if it keeps them, and stops following the table. Later lookups go through. */
    @Override
    void close();
}
