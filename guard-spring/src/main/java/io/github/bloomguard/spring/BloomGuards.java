package io.github.bloomguard.spring;

import io.github.bloomguard.GuardStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The application's guards. There are none before the context has started, and a guard that is off is not listed. */
public interface BloomGuards {

    /** The status of every guard, in order of name. */
    List<GuardStatus> statuses();

    /** The status of the guard with this name, such as {@code product-sku}. Letter case does not matter. */
    Optional<GuardStatus> status(String name);

    /**
     * Rebuilds a guard's filter in the background, while the old one keeps serving.
     *
     * @throws IllegalArgumentException if no guard has this name
     */
    CompletableFuture<Void> rebuild(String name);

    /** Waits for every guard to be ready. Gives false if the time runs out or the guards have not been started. */
    boolean awaitReady(Duration timeout) throws InterruptedException;
}
