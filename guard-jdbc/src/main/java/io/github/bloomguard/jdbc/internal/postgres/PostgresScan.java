package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Daemons;
import io.github.bloomguard.jdbc.internal.postgres.ChunkFormat.Chunk;
import io.github.bloomguard.jdbc.internal.postgres.ChunkReader.TableChangedException;
import io.github.bloomguard.spi.KeySource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a table's keys from one snapshot, in constant memory, and never keeps the table locked for long. */
final class PostgresScan implements KeySource {
    private static final int PATIENCE_MS = 30_000;

    /** Added to the server's time-outs, so that they come first. */
    private static final int GRACE_MS = 5_000;

    private static final int MAX_ATTEMPTS = 3;

    private final OwnSessions sessions;
    private final TableSizes sizes;
    private final TableKey key;
    private final int patienceMs;

    PostgresScan(OwnSessions sessions, TableSizes sizes, TableKey key) {
        this(sessions, sizes, key, PATIENCE_MS);
    }

    /** The patience is how long the server and the client wait for each other, and a scan for a locked table. */
    PostgresScan(OwnSessions sessions, TableSizes sizes, TableKey key, int patienceMs) {
        this.sessions = sessions;
        this.sizes = sizes;
        this.key = key;
        this.patienceMs = patienceMs;
    }

    /** The server rejects text with a NUL character, and must get to do so. */
    @Override
    public @Nullable Object canonical(Object value) {
        return hasNul(value) ? null : key.canonical(value);
    }

    private static boolean hasNul(@Nullable Object value) {
        if (value instanceof String text) {
            return text.indexOf(0) >= 0;
        }
        return !(value instanceof Number)
                && (value instanceof List<?> parts
                        ? parts.stream().anyMatch(PostgresScan::hasNul)
                        : Character.valueOf('\0').equals(value));
    }

    @Override
    public long estimateKeys() throws SQLException {
        return sizes.estimate(key.tableName());
    }

    @Override
    public long estimateFloor() throws SQLException {
        return sizes.floor(key.tableName());
    }

    @Override
    public void scan(Consumer<Object> keys) throws SQLException {
        ExecutorService ahead = Daemons.start("scan");
        try {
            sessions.onConnection(patienceMs + GRACE_MS, connection -> {
                int attempt = 1;
                while (!scan(connection, ahead, keys, attempt < MAX_ATTEMPTS)) {
                    connection.rollback();
                    attempt++;
                }
                connection.commit();
                return true;
            });
        } finally {
            ahead.shutdown();
        }
    }

    /** Returns false if the table changed before any key was given, as it does when the scan has waited for DDL. */
    private boolean scan(Connection connection, ExecutorService ahead, Consumer<Object> keys, boolean mayStartAgain)
            throws SQLException {
        ChunkReader reader = new ChunkReader(connection, key, patienceMs);
        boolean given = false;
        CompletableFuture<@Nullable Chunk> next = read(reader, ahead);
        try {
            for (boolean more = true; more; ) {
                Chunk chunk = next.join();
                more = reader.hasMore();
                if (more) {
                    next = read(reader, ahead);
                }
                if (chunk != null && chunk.text() != null) {
                    given = true;
                    reader.format().forEachRow(chunk, parts -> give(parts, keys));
                }
            }
            return true;
        } catch (CompletionException e) {
            if (e.getCause() instanceof TableChangedException && !given && mayStartAgain) {
                return false;
            }
            if (e.getCause() instanceof SQLException cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            // The connection must not go back to its pool while the other thread uses it.
            next.handle((chunk, failure) -> true).join();
        }
    }

    /** Lets the server work on a chunk while the caller's thread takes the one before. */
    private static CompletableFuture<@Nullable Chunk> read(ChunkReader reader, ExecutorService ahead) {
        return CompletableFuture.<@Nullable Chunk>supplyAsync(
                () -> {
                    try {
                        return reader.read();
                    } catch (SQLException e) {
                        throw new CompletionException(e);
                    }
                },
                ahead);
    }

    private void give(@Nullable String[] parts, Consumer<Object> keys) {
        Object canonical = TextValues.canonical(key, parts);
        if (canonical != null) {
            keys.accept(canonical);
        }
    }
}
