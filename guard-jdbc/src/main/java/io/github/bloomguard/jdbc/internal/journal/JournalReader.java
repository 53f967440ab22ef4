package io.github.bloomguard.jdbc.internal.journal;

import java.sql.SQLException;
import java.util.List;

/** How one database reads its journals. Several threads call it, but never for the same journal at once. */
public interface JournalReader<J extends Journal> {
    /**
     * Reads these journals in one round trip, as each one's {@link SyncClock#request} says, and gives their new keys to
     * their guards. A {@link SyncRequest#BACKLOG} comes alone.
     *
     * @param timeoutMs how long to wait for the reply, unless it is a backlog
     * @return an outcome for each journal
     */
    List<SyncOutcome> read(List<J> journals, int timeoutMs) throws SQLException;

    /** Tells whether a read would start at once, without a wait for a connection. */
    boolean isAtHand();

    /** Hears that a journal's leases have stopped, so that writers need not wait for one. It must not block. */
    void release(J journal);
}
