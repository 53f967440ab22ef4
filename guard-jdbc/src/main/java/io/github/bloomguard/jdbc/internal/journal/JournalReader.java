package io.github.bloomguard.jdbc.internal.journal;

import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;

/** How one database reads its journals. */
public interface JournalReader<J extends Journal> {

    /**
     * Reads these journals in one round trip, and gives their new keys to their guards.
     *
     * @return what publishes the outcome on each journal's {@link LeaseClock}, given the time. It runs under the poller's lock.
     */
    LongConsumer read(List<J> journals) throws SQLException;

    /** Hears that a journal's leases have stopped, so that writers need not wait for one. It must not block. */
    void release(J journal);
}
