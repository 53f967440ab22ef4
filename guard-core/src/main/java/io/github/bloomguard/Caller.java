package io.github.bloomguard;

/** Whoever looks a key up. */
@FunctionalInterface
public interface Caller {

    /** A caller that has no transaction open. */
    Caller OUTSIDE_TRANSACTION = () -> Transaction.NONE;

    /**
     * Tells what the caller has open. A guard asks on the caller's thread, and only once the filter has missed. If this
     * throws, the lookup goes through.
     */
    Transaction transaction();
}
