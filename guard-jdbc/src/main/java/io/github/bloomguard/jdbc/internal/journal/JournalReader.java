package io.github.bloomguard.jdbc.internal.journal;

import java.sql.SQLException;
import java.util.List;

/** How one database reads its journals. Several threads call it, but never for the same journal at once. */
public interface JournalReader<J extends Journal> {
    /**
     * Reads these journals in one round trip, as each one's {@link SyncClock#request} says, and gives their new keys to
     * their guards. A {@link SyncRequest#BACKLOG} comes alone.
     *
     * @return an outcome for each journal
     */
    List<SyncOutcome> read(List<J> journals) throws SQLException;

    /** Hears that a journal's leases have stopped, so that writers need not wait for one. It must not block. */
    void release(J journal);
}
