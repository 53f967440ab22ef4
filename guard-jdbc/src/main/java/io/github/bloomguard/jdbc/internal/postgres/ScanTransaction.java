package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One snapshot, in which each query holds its locks for a second at most, whatever the client does. */
final class ScanTransaction {

    /*
     * A backend that is blocked in writing to its socket ignores every time-out, so nothing may be sent while a lock is
     * held. A query therefore runs inside a DO block, in a subtransaction that is rolled back. That releases its locks, and
     * leaves its result in the block's variables, from where a cursor hands it over.
     *
     * The query arrives in a setting, since pg_stat_statements keeps an entry for each distinct text of a DO.
     */

    /** An expression for the mark that {@link #keepMark} last kept. */
    static final String MARK = "current_setting('bloom_guard.mark')";

    private static final int HOLD_MS = 1_000;

    /** Below the default deadlock_timeout, so that the scan is the one to give way. */
    private static final int LOCK_WAIT_MS = 200;

    /** A cancellation that comes early is an administrator's, and ends the scan. */
    private static final String RUN = """
            SELECT set_config('bloom_guard.query', %s, true) IS NULL, set_config('statement_timeout', '%d', true);
            DO $$
            DECLARE
              outcome text := 'DONE'; figures bigint[]; content text; mark text; reply refcursor := 'bloom_guard_reply';
            BEGIN
              BEGIN
                EXECUTE current_setting('bloom_guard.query') INTO figures, content, mark;
                RAISE SQLSTATE 'BG000';
              EXCEPTION
                WHEN SQLSTATE 'BG000' THEN NULL;
                WHEN lock_not_available THEN outcome := 'LOCKED';
                WHEN query_canceled THEN
                  IF clock_timestamp() < statement_timestamp() + interval '%d ms' THEN RAISE; END IF;
                  outcome := 'SLOW';
              END;
              IF mark IS NOT NULL THEN PERFORM set_config('bloom_guard.next_mark', mark, true); END IF;
              OPEN reply FOR SELECT outcome, figures, content;
            END $$;
            SET LOCAL statement_timeout = %d; FETCH bloom_guard_reply; CLOSE bloom_guard_reply""";

    /**
     * Once glibc has freed a block of this size, it keeps smaller ones for reuse (mallopt(3), M_MMAP_THRESHOLD). Otherwise
     * each reply's buffers are fetched from the kernel anew, which nearly doubles the server's work.
     */
    private static final String KEEP_BUFFERS = "SELECT octet_length(repeat(repeat('x', 1000), 16000))";

    enum Outcome {
        DONE,
        LOCKED,
        SLOW
    }

    /** The figures and the content mean nothing unless the query is done. */
    record Reply(
            Outcome outcome, List<Long> figures, @Nullable String content) {}

    private final Connection connection;
    private final int patienceMs;

    /**
     * Begins the transaction, and takes its snapshot.
     *
     * @param patienceMs how long the server waits for the client, and for a statement that locks no table
     */
    ScanTransaction(Connection connection, int patienceMs) throws SQLException {
        this.connection = connection;
        this.patienceMs = patienceMs;
        connection.setAutoCommit(false);
        // A standby refuses READ WRITE. Without row_security, a policy that would hide rows is an error.
        String begin = """
                SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ WRITE; %s;
                SET LOCAL idle_in_transaction_session_timeout = %d; SET LOCAL lock_timeout = %d;
                SET LOCAL row_security = off; SET LOCAL bytea_output = hex; SET LOCAL search_path = pg_catalog;
                SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0; %s""";
        String timeouts = OwnSessions.timeouts(connection, patienceMs);
        OwnSessions.execute(connection, begin.formatted(timeouts, patienceMs, LOCK_WAIT_MS, KEEP_BUFFERS));
    }

    /** Sets a parameter until the transaction ends. */
    void set(String parameter, String value) throws SQLException {
        OwnSessions.execute(connection, "SELECT set_config(" + literal(parameter) + ", " + literal(value) + ", true)");
    }

    /** Runs a query whose one row has figures ({@code bigint[]}), content, and a mark that stays at the server. */
    Reply run(String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(0);
            statement.execute(RUN.formatted(literal(query), HOLD_MS, HOLD_MS / 2, patienceMs));
            while (!statement.getMoreResults() && statement.getUpdateCount() >= 0) {
                // The FETCH is the second statement that has rows.
            }
            ResultSet row = statement.getResultSet();
            row.next();
            Outcome outcome = Outcome.valueOf(row.getString(1));
            return outcome == Outcome.DONE
                    ? new Reply(outcome, List.of((Long[]) row.getArray(2).getArray()), row.getString(3))
                    : new Reply(outcome, List.of(), null);
        }
    }

    /** Makes the last query's mark the value of {@link #MARK}. */
    void keepMark() throws SQLException {
        OwnSessions.execute(
                connection,
                "SELECT set_config('bloom_guard.mark', current_setting('bloom_guard.next_mark'), true) IS NULL");
    }
}
