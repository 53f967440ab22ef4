package io.github.bloomguard;

/** Tells a guard which transaction the thread that looks a key up has open. */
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
