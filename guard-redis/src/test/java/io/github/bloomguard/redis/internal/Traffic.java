package io.github.bloomguard.redis.internal;

import static io.github.bloomguard.Caller.OUTSIDE_TRANSACTION;
import static io.github.bloomguard.redis.internal.Fleet.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** A writer that looks each row up as soon as it has committed, and a reader for each instance. Closing it judges them. */
final class Traffic implements AutoCloseable {
    private final Fleet fleet;
    private final long rows;
    private final Queue<Long> calledAbsent = new ConcurrentLinkedQueue<>();
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private volatile long committed;
    private volatile boolean stopped;

    Traffic(Fleet fleet, long rows) {
        this.fleet = fleet;
        this.rows = rows;
        this.committed = rows;
        run(this::write);
        fleet.guards.forEach(guard -> run(() -> read(guard)));
        awaitWrites();
    }

    void awaitWrites() {
        long before = committed;
        soon().until(() -> committed > before + 10);
    }

    @Override
    public void close() {
        stopped = true;
        threads.forEach(CompletableFuture::join);
        assertThat(calledAbsent).as("rows called absent").isEmpty();
    }

    private void run(Runnable work) {
        threads.add(CompletableFuture.runAsync(work, task -> new Thread(task).start()));
    }

    private void write() {
        while (!stopped) {
            try (Connection connection = DriverManager.getConnection(fleet.url);
                    Statement statement = connection.createStatement()) {
                while (!stopped) {
                    long id = committed + 1;
                    statement.execute("INSERT INTO product VALUES (" + id + ")");
                    committed = id;
                    fleet.guards.forEach(guard -> look(guard, id));
                    pause();
                }
            } catch (SQLException restarting) {
                pause();
            }
        }
    }

    private void read(Guard guard) {
        Random random = new Random(1);
        while (!stopped) {
            look(guard, random.nextLong(1, rows + 1));
            look(guard, random.nextLong(rows, committed + 1));
            guard.check(-random.nextLong(1, 1_000), OUTSIDE_TRANSACTION);
            pause();
        }
    }

    private void look(Guard guard, long id) {
        if (guard.check(id, OUTSIDE_TRANSACTION) == Verdict.ABSENT) {
            calledAbsent.add(id);
        }
    }

    private static void pause() {
        LockSupport.parkNanos(5_000_000);
    }
}
