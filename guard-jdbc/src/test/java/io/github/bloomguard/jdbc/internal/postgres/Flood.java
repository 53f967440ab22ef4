package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.check;

import io.github.bloomguard.Guard;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Threads that keep looking up keys which no row has. Closing it throws if any lookup did. */
final class Flood implements AutoCloseable {
    private static final int THREADS_A_GUARD = 4;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();

    Flood(List<Guard> guards) {
        for (Guard guard : guards) {
            for (int i = 0; i < THREADS_A_GUARD; i++) {
                running.add(threads.submit(() -> lookUp(guard)));
            }
        }
    }

    private void lookUp(Guard guard) {
        for (long key = 0; !threads.isShutdown(); key++) {
            check(guard, "absent-" + key);
            // Under a lease a lookup never blocks, and spinning threads would starve the server on a small machine.
            LockSupport.parkNanos(500_000);
        }
    }

    @Override
    public void close() throws InterruptedException, ExecutionException {
        threads.shutdown();
        for (Future<?> thread : running) {
            thread.get();
        }
    }
}
