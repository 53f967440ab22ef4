package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.internal.journal.JournalReader;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Syncs journals by one query, which calls {@code bloom_guard.sync} for each. One thread uses it. */
final class PostgresJournalReader implements JournalReader<WatchJournal> {
    private static final int TIMEOUT_MS = 2_000;

    /** After a time-out, in case it was a long backlog and not a dead connection. */
    private static final int LONG_TIMEOUT_MS = 30_000;

    private static final Set<String> NO_SUCH_SCHEMA_OR_FUNCTION = Set.of("3F000", "42883");

    private final OwnSessions sessions;
    private final Housekeeping housekeeping;
    private boolean timedOut;

    PostgresJournalReader(OwnSessions sessions, Housekeeping housekeeping) {
        this.sessions = sessions;
        this.housekeeping = housekeeping;
    }

    @Override
    public LongConsumer read(List<WatchJournal> journals) throws SQLException {
        List<WatchJournal.Reply> replies =
                journals.stream().map(journal -> journal.new Reply()).toList();
        String query = IntStream.range(0, replies.size())
                .mapToObj(tag -> replies.get(tag).query(tag))
                .collect(Collectors.joining(" UNION ALL "));
        int timeout = timedOut ? LONG_TIMEOUT_MS : TIMEOUT_MS;
        timedOut = false;
        try {
            sessions.inTransaction(timeout, connection -> {
                Rows.streamIfLong(
                        connection,
                        query,
                        row -> replies.get(Integer.parseInt(Objects.requireNonNull(row[0])))
                                .accept(row));
                return true;
            });
        } catch (SQLException e) {
            timedOut = e.getCause() instanceof SocketTimeoutException;
            if (NO_SUCH_SCHEMA_OR_FUNCTION.contains(String.valueOf(e.getSQLState()))) {
                journals.forEach(journal -> journal.end("schema bloom_guard was removed or changed"));
            }
            throw e;
        }
        return now -> replies.forEach(reply -> reply.complete(now));
    }

    @Override
    public void release(WatchJournal journal) {
        housekeeping.release(journal.watch());
    }
}
