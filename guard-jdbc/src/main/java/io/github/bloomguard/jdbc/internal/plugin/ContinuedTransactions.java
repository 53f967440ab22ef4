package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.shaded.caffeine.Cache;
import io.github.bloomguard.shaded.caffeine.Caffeine;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The REPEATABLE READ transactions that have been seen to go on after an answered lookup. Answering them saves nothing,
 * since the lookup is replayed, and risks a serialization failure.
 */
final class ContinuedTransactions {
    private static final int MAX_NAMES = 10_000;

    private final Supplier<@Nullable String> currentName;
    private final Cache<Object, Boolean> names =
            Caffeine.newBuilder().maximumSize(MAX_NAMES).executor(Runnable::run).build();

    ContinuedTransactions(Supplier<@Nullable String> currentName) {
        this.currentName = currentName;
    }

    /** Returns what the calling thread's transaction is known by: its name or, without one, this lookup of it. */
    Object nameOf(String sql) {
        String name = currentName.get();
        return name != null ? name : sql.hashCode();
    }

    boolean contains(Object name) {
        return names.getIfPresent(name) != null;
    }

    void add(Object name) {
        names.put(name, true);
    }
}
