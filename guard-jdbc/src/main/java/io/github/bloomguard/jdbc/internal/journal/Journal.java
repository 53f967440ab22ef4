package io.github.bloomguard.jdbc.internal.journal;

/**
 * One guard's reading of a table's journal, as the poller sees it. It ends for good when a write may have been missed.
 */
public interface Journal {
    SyncClock clock();

    boolean hasEnded();
}
