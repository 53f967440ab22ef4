package io.github.bloomguard.spring.autoconfigure;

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
final class RunningGuards implements BloomGuards {
    private volatile @Nullable Map<String, Guard> guards;

    void started(Map<String, Guard> started) {
        guards = new TreeMap<>(started);
    }

    void stopped() {
        guards = null;
    }

    @Override
    public List<GuardStatus> statuses() {
        return all().values().stream().map(Guard::status).toList();
    }

    @Override
    public Optional<GuardStatus> status(String name) {
        return named(name).map(Guard::status);
    }

    @Override
    public CompletableFuture<Void> rebuild(String name) {
        return named(name)
                .orElseThrow(() -> new IllegalArgumentException(
                        "No guard is named '" + name + "'. The guards are " + all().keySet() + "."))
                .rebuild();
    }

    @Override
    public boolean awaitReady(Duration timeout) throws InterruptedException {
        Map<String, Guard> current = guards;
        if (current == null) {
            return false;
        }
        long began = System.nanoTime();
        for (Guard guard : current.values()) {
            Duration left = timeout.minusNanos(System.nanoTime() - began);
            if (!guard.awaitReady(left.isNegative() ? Duration.ZERO : left)) {
                return false;
            }
        }
        return true;
    }

    private Optional<Guard> named(String name) {
        return Optional.ofNullable(all().get(name.toLowerCase(Locale.ROOT)));
    }

    private Map<String, Guard> all() {
        return Objects.requireNonNullElse(guards, Map.of());
    }
}
