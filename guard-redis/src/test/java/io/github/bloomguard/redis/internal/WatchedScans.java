package io.github.bloomguard.redis.internal;

import io.github.bloomguard.spi.KeySource;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** A table's keys, whose scans a test can count and hold up once they have read the table. */
record WatchedScans(KeySource table, Callable<?> afterScan) implements KeySource {

    @Override
    public void scan(Consumer<Object> keys) throws Exception {
        table.scan(keys);
        afterScan.call();
    }

    @Override
    public Object canonical(Object value) {
        return table.canonical(value);
    }

    @Override
    public long estimateKeys() throws Exception {
        return table.estimateKeys();
    }
}
