package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The guards of a started context, by name. */
public final class RunningGuards implements BloomGuards {
    private static final System.Logger LOG = System.getLogger(BloomGuards.class.getName());

    private volatile @Nullable Map<String, RunningGuard> guards;

    void started(Map<String, RunningGuard> started) {
        guards = new TreeMap<>(started);
    }

    void stopped() {
        guards = null;
    }

    @Override
    public List<GuardStatus> statuses() {
        return all().values().stream().map(RunningGuard::report).toList();
    }

    @Override
    public Optional<GuardStatus> status(String name) {
        return named(name).map(RunningGuard::report);
    }

    @Override
    public CompletableFuture<Void> rebuild(String name) {
        return require(name).rebuild();
    }

    @Override
    public CompletableFuture<Void> rebuildAll() {
        return CompletableFuture.allOf(all().values().stream()
                .map(running -> running.guard().rebuild())
                .toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void suspend(String name) {
        Guard guard = require(name);
        guard.suspend();
        LOG.log(System.Logger.Level.WARNING, "{0} is suspended, and lets all lookups through", guard.name());
    }

    @Override
    public void resume(String name) {
        Guard guard = require(name);
        guard.resume();
        LOG.log(System.Logger.Level.INFO, "{0} is resumed", guard.name());
    }

    @Override
    public boolean awaitReady(Duration timeout) throws InterruptedException {
        Map<String, RunningGuard> current = guards;
        if (current == null) {
            return false;
        }
        long began = System.nanoTime();
        for (RunningGuard guard : current.values()) {
            Duration left = timeout.minusNanos(System.nanoTime() - began);
            if (!guard.guard().awaitReady(left.isNegative() ? Duration.ZERO : left)) {
                return false;
            }
        }
        return true;
    }

    private Guard require(String name) {
        return named(name)
                .orElseThrow(() -> new IllegalArgumentException(
                        "No guard is named '" + name + "'. The guards are " + all().keySet() + "."))
                .guard();
    }

    private Optional<RunningGuard> named(String name) {
        return Optional.ofNullable(all().get(name.toLowerCase(Locale.ROOT)));
    }

    private Map<String, RunningGuard> all() {
        return Objects.requireNonNullElse(guards, Map.of());
    }
}
