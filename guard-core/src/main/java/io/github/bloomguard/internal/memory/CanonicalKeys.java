package io.github.bloomguard.internal.memory;

import io.github.bloomguard.filter.DeletingFilter;
import io.github.bloomguard.filter.Filter;
import java.util.UUID;

/** Calls the filter's overload for a key's type: text, UUID or long. */
final class CanonicalKeys {
    private CanonicalKeys() {}

    static boolean add(Filter filter, Object key) {
        if (key instanceof String text) {
            return filter.add(text);
        }
        return key instanceof UUID uuid ? filter.add(uuid) : filter.add(((Number) key).longValue());
    }

    static boolean mightContain(Filter filter, Object key) {
        if (key instanceof String text) {
            return filter.mightContain(text);
        }
        return key instanceof UUID uuid ? filter.mightContain(uuid) : filter.mightContain(((Number) key).longValue());
    }

    static void remove(DeletingFilter filter, Object key) {
        if (key instanceof String text) {
            filter.remove(text);
        } else if (key instanceof UUID uuid) {
            filter.remove(uuid);
        } else {
            filter.remove(((Number) key).longValue());
        }
    }
}
