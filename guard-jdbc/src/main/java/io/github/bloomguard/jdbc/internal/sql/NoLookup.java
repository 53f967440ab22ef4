package io.github.bloomguard.jdbc.internal.sql;

/** Ends the reading of a text that is not surely a lookup. It never leaves this package. */
final class NoLookup extends RuntimeException {
    NoLookup() {
        super(null, null, false, false);
    }

    static void require(boolean condition) {
        if (!condition) {
            throw new NoLookup();
        }
    }
}
