package io.github.bloomguard.jdbc.internal.journal;

/** How much work a sync may be. */
public enum SyncRequest {
    /** Lookups may be waiting for other journals in the same round trip, so it gives up if there are many keys. */
    QUICK,
    /** Like a quick one, but it takes nothing about the catalog on trust. */
    HEARTBEAT,
    /** It reads however many keys there are. */
    BACKLOG
}
