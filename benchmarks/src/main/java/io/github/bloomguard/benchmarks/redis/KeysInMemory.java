package io.github.bloomguard.benchmarks.redis;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.KeySource;
import io.github.bloomguard.Store;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A real guard as its store sees it, except that a scan reads the table's keys from a list. */
record KeysInMemory(Store.Owner guard, List<String> keys) implements Store.Owner, KeySource {
    @Override
    public KeySource source() {
        return this;
    }

    @Override
    public @Nullable Object canonical(Object value) {
        return guard.source().canonical(value);
    }

    @Override
    public long estimateKeys() {
        return keys.size();
    }

    @Override
    public void scan(Consumer<Object> each) {
        keys.forEach(key -> each.accept(Objects.requireNonNull(canonical(key))));
    }

    @Override
    public String name() {
        return guard.name();
    }

    @Override
    public GuardSettings settings() {
        return guard.settings();
    }

    @Override
    public ChangeFeed feed() {
        return guard.feed();
    }

    @Override
    public void requestBuild() {
        guard.requestBuild();
    }

    @Override
    public void written(Object key) {
        guard.written(key);
    }

    @Override
    public void deleted(Object key) {
        guard.deleted(key);
    }

    @Override
    public void lost(String reason) {
        guard.lost(reason);
    }
}
