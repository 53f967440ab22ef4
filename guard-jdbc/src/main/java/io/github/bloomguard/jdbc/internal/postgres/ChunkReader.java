package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.postgres.ChunkFormat.Chunk;
import io.github.bloomguard.jdbc.internal.postgres.ScanTransaction.Outcome;
import io.github.bloomguard.jdbc.internal.postgres.ScanTransaction.Reply;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the keys of one snapshot in chunks, and fits their size to the time and the bytes that they take. */
final class ChunkReader {
    /**
     * Large enough to make the cost of a statement small. It usually still fits the sockets' buffers, so that the backend
     * of a frozen client goes idle and is ended for that, instead of keeping its snapshot while it waits to write.
     */
    private static final long TARGET_BYTES = 1 << 20;

    private static final long MAX_BYTES = TARGET_BYTES * 3 / 2;

    /** A chunk that takes longer than this hardly grows. */
    private static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

    /** Enough to shrink from the largest range to the smallest, and to try that a few times. */
    private static final int MAX_TIMEOUTS = 15;

    /** DDL has put rows of the snapshot out of reach. */
    static final class TableChangedException extends SQLException {
        private static final long serialVersionUID = 1;

        TableChangedException(TableKey key) {
            super(key.tableName() + " was rewritten, truncated, renamed or given other partitions during its scan");
        }
    }

    private final TableKey key;
    private final long patienceNanos;
    private final ScanTransaction transaction;
    private final Ranges ranges;
    private final ChunkFormat format;
    private long size;
    private boolean careful;
    private boolean more = true;
    private int timeouts;
    private long lockedNanos;

    /** Begins a transaction and takes its snapshot. */
    ChunkReader(Connection connection, TableKey key, int patienceMs) throws SQLException {
        this.key = key;
        this.patienceNanos = TimeUnit.MILLISECONDS.toNanos(patienceMs);
        this.transaction = new ScanTransaction(connection, patienceMs);
        TableTree tree = new TableTree(connection, key);
        List<ScannedColumn> columns =
                ScannedColumn.allOf(connection, tree.root().oid(), key.columns());
        this.ranges = tree.root().addressable() && !tree.hasForeignRows()
                ? new PageRanges(transaction, tree, columns)
                : new KeyRanges(connection, transaction, tree, columns);
        this.format = new ChunkFormat(columns, ranges.isCounted());
        this.size = ranges.firstSize();
    }

    ChunkFormat format() {
        return format;
    }

    boolean hasMore() {
        return more;
    }

    /** Makes one attempt at the next chunk. Returns null if it must be made again. */
    @Nullable
    Chunk read() throws SQLException {
        long maxBytes = size == 1 ? Long.MAX_VALUE : MAX_BYTES;
        long start = System.nanoTime();
        Reply reply = transaction.run(format.query(ranges.next(size), careful, maxBytes));
        long nanos = System.nanoTime() - start;
        if (reply.outcome() != Outcome.DONE) {
            stepBack(reply.outcome(), nanos);
            return null;
        }
        Chunk chunk = format.chunkOf(reply, careful);
        if (!chunk.unchanged()) {
            throw new TableChangedException(key);
        }
        long missing = format.missingBytes(chunk);
        long bytes = chunk.bytes() + missing;
        long fitting = size * TARGET_BYTES / Math.max(1, bytes);
        if (bytes > maxBytes) {
            resize(Math.min(fitting, size / 2));
            return null;
        }
        if (missing != 0) {
            careful = true;
            return null;
        }
        more = ranges.advance(size, chunk.rows(), chunk.extent());
        timeouts = 0;
        lockedNanos = 0;
        resize(Math.min(fitting, nanos < LONG_NANOS ? 2 * size : size + size / 8 + 1));
        return chunk;
    }

    private void stepBack(Outcome outcome, long nanos) {
        if (outcome == Outcome.LOCKED) {
            lockedNanos += nanos;
            if (lockedNanos > patienceNanos) {
                throw new GuardException(key.tableName() + " cannot be scanned while another session keeps it locked.");
            }
        } else if (++timeouts < MAX_TIMEOUTS) {
            resize(size / 4);
        } else {
            throw new GuardException("No part of " + key
                    + " can be read within the second for which a scan may lock it. " + ranges.cure());
        }
    }

    /** Another range has not been measured, and so starts in the quick form. */
    private void resize(long wanted) {
        size = Math.max(1, Math.min(wanted, ranges.maxSize()));
        careful = false;
    }
}
