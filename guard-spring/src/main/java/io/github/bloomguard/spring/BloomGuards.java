package io.github.bloomguard.spring;

import io.github.bloomguard.GuardStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The application's guards. There are none before the context has started, and a guard that is off is not listed. Letter
 * case does not matter in a name.
 */
public interface BloomGuards {

    /** The status of every guard, in order of name. */
    List<GuardStatus> statuses();

    /** The status of the guard with this name, such as {@code product-sku}. */
    Optional<GuardStatus> status(String name);

    /**
     * Rebuilds a guard's filter in the background, while the old one keeps serving.
     *
     * @throws IllegalArgumentException if no guard has this name
     */
    CompletableFuture<Void> rebuild(String name);

    /** Rebuilds every filter in the background, those of a data source one at a time. */
    CompletableFuture<Void> rebuildAll();

    /**
     * Lets all of a guard's lookups through until it is resumed or the context restarts. Its filter is kept current.
     *
     * @throws IllegalArgumentException if no guard has this name
     */
    void suspend(String name);

    /**
     * Ends a suspension, if there is one.
     *
     * @throws IllegalArgumentException if no guard has this name
     */
    void resume(String name);

    /** Waits for every guard to trust its filter. Gives false if the time runs out or the guards are not started. */
    boolean awaitReady(Duration timeout) throws InterruptedException;
}
