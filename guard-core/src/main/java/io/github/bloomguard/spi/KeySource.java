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

    /** A lookup goes through, without a call of {@link #canonical}, if its key has more characters, bytes or digits. */
    int MAX_LOOKUP_LENGTH = 8_192;

    /**
     * A stored key with more bytes, not counting padding, equals none that is looked up: a character has 4 bytes at most,
     * and a change of case makes 3 characters of one at most. A scan and its feed may leave it out, if both do.
     */
    int MAX_STORED_BYTES = 100_000;

    /** Returns the canonical form of a value that is looked up, or null if what it equals cannot be told. */
    @Nullable
    Object canonical(Object value);

    /** Returns roughly how many keys a scan would give. */
    long estimateKeys() throws Exception;

    /**
     * Returns a number that {@link #estimateKeys} is unlikely to fall below. It is asked every few seconds, to spare that
     * call, so it must cost next to nothing.
     */
    default long estimateFloor() throws Exception {
        return 0;
    }

    /** Gives the key of every row committed before this call, once a row. It must throw unless it has given them all. */
    void scan(Consumer<Object> keys) throws Exception;
}
