package io.github.bloomguard.filter;

import java.util.UUID;

/**
 * A filter that keys can leave. It counts each {@code add}, and finds a key until that has been removed as often as it
 * was added.
 *
 * <p>Remove only what was added: removing any other key can take away the marks of one that is still there. A removal
 * that the filter cannot carry out safely leaves the key as a false positive: so it is with a key that was added
 * more often than its counters can count.
 */
public interface DeletingFilter extends Filter {

    void remove(long key);

    void remove(CharSequence key);

    void remove(UUID key);

    void remove(byte[] key);
}
