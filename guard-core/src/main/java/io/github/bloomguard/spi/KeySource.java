package io.github.bloomguard.spi;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a table.
 *
 * <p>Keys cross this port and {@link ChangeFeed} in canonical form: a {@link String}, a {@link java.util.UUID}, or a
 * {@link Number} that stands for its {@code long} value. Values that the database calls equal must have the same
 * canonical form. Unequal values may share one, at the price of a false positive.
 */
public interface KeySource {

    /** Returns the canonical form of a value that is looked up, or null if what it equals cannot be told. */
    @Nullable
    Object canonical(Object value);

    /** Returns roughly how many keys a scan would give. */
    long estimateKeys() throws Exception;

    /** Gives the key of every row committed before this call. It must throw unless it has given them all. */
    void scan(Consumer<Object> keys) throws Exception;
}
