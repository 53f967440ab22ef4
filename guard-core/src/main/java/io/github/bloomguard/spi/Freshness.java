package io.github.bloomguard.spi;

/** Whether a guard's filter has every key that a caller could see. */
public enum Freshness {
    CURRENT,
    /** The write hooks may have missed a key. */
    NOT_READY,
    /** The caller's transaction is open, and there is no lease to show that it has written no key. */
    NO_LEASE,
    /** The latest writes could not be read in time. */
    NO_SYNC
}
