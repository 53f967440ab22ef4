package io.github.bloomguard.benchmarks.redis;

import io.github.bloomguard.spi.KeySource;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table's keys, except that a scan reads them from a list. */
record KeysInMemory(KeySource table, List<String> keys) implements KeySource {

    @Override
    public @Nullable Object canonical(Object value) {
        return table.canonical(value);
    }

    @Override
    public long estimateKeys() {
        return keys.size();
    }

    @Override
    public void scan(Consumer<Object> each) {
        keys.forEach(key -> each.accept(Objects.requireNonNull(canonical(key))));
    }
}
