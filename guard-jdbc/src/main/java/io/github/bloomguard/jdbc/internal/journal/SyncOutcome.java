package io.github.bloomguard.jdbc.internal.journal;

/** What became of one journal's sync. */
public enum SyncOutcome {
    /** The guard has every key that was committed before the sync was sent, and none was new. */
    QUIET,
    /** The same, but some were new. */
    WRITTEN,
    /** The guard has every key, and was granted a lease. */
    LEASED,
    /** Like {@link #QUIET}, and the database is not set up to grant a lease. */
    NO_LEASES,
    /** There were too many keys, and none was read. */
    BEHIND,
    FAILED
}
