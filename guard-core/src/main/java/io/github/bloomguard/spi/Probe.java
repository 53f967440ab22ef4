package io.github.bloomguard.spi;

/** What a stored filter says of one key. */
public enum Probe {
    /** The filter holds the key, or mistakes it for one that it holds. */
    HIT,
    /** The filter lacks the key. That makes it absent only if the filter is current. */
    MISS,
    /** There is no filter that is trusted. */
    NOT_READY,
    /** The store did not answer in time, or has lost some of the filter. */
    NO_STORE
}
