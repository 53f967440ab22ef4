package io.github.bloomguard.internal.freshness;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Runs one guard's confirming queries in the background, one at a time, taking turns with the executor's other guards. */
public final class ProbeQueue {
    private static final int MAX_WAITING = 128;

    /** After a failure, so that a table that is locked neither keeps a backend waiting nor holds up other guards. */
    private static final long PAUSE = TimeUnit.SECONDS.toNanos(2);

    /** {@code ended} runs once the query has run, failed or been dropped. */
    private record Probe(Callable<?> query, Runnable ended) {}

    private final Executor executor;
    private final LongSupplier clock;

    /** The first is running, or has been handed to the executor. */
    private final Queue<Probe> waiting = new ArrayDeque<>();

    private long notBefore;

    /** The clock gives monotonic nanoseconds. */
    public ProbeQueue(Executor executor, LongSupplier clock) {
        this.executor = executor;
        this.clock = clock;
        this.notBefore = clock.getAsLong();
    }

    /** Never waits. A query for which there is no room is dropped, and left to a later lookup of its key. */
    synchronized void offer(Callable<?> query, Runnable ended) {
        if (waiting.size() >= MAX_WAITING || clock.getAsLong() - notBefore < 0) {
            ended.run();
            return;
        }
        waiting.add(new Probe(query, ended));
        if (waiting.size() == 1) {
            startFirst();
        }
    }

    private void startFirst() {
        Probe first = waiting.element();
        try {
            executor.execute(() -> run(first));
        } catch (RejectedExecutionException closed) {
            dropAll();
        }
    }

    private void run(Probe probe) {
        boolean answered = false;
        try {
            probe.query.call();
            answered = true;
        } catch (Exception unconfirmed) {
            // The key keeps going through. The message is not logged, since it may quote the key.
        } finally {
            finish(answered);
        }
    }

    private synchronized void finish(boolean answered) {
        waiting.remove().ended.run();
        if (!answered) {
            notBefore = clock.getAsLong() + PAUSE;
            dropAll();
        } else if (!waiting.isEmpty()) {
            startFirst();
        }
    }

    private void dropAll() {
        waiting.forEach(probe -> probe.ended.run());
        waiting.clear();
    }
}
