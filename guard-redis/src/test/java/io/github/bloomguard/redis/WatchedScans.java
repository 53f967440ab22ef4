package io.github.bloomguard.redis;

import io.github.bloomguard.ChangeFeed;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.KeySource;
import io.github.bloomguard.Store;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** A real guard, whose scans a test can count and hold up once they have read the table. */
record WatchedScans(Store.Owner guard, Callable<?> afterScan) implements Store.Owner, KeySource {
    @Override
    public void scan(Consumer<Object> keys) throws Exception {
        guard.source().scan(keys);
        afterScan.call();
    }

    @Override
    public Object canonical(Object value) {
        return guard.source().canonical(value);
    }

    @Override
    public long estimateKeys() throws Exception {
        return guard.source().estimateKeys();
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
    public KeySource source() {
        return this;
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
