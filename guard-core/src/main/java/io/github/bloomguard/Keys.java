package io.github.bloomguard;

import io.github.bloomguard.filter.DeletingFilter;
import io.github.bloomguard.filter.Filter;
import java.util.UUID;

/** Hands a canonical key to the filter's method for its kind. */
final class Keys {
    private Keys() {}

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
