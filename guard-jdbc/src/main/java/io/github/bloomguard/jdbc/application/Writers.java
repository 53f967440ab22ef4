package io.github.bloomguard.jdbc.application;

import io.github.bloomguard.GuardException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * The writers that an application has open. It needs no database, so that it can know of writes that begin before any
 * guard has started. Thread-safe.
 */
public final class Writers {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Set<Writer> open = ConcurrentHashMap.newKeySet();
    private final Map<Writer, BooleanSupplier> ending = new ConcurrentHashMap<>();

    /** Patience is spent once for each writer, not again by every guard and every retry. */
    private final Map<Writer, Long> firstSeen = new WeakHashMap<>();

    /** Call this before the write is sent. */
    public Writer open() {
        sweep();
        Writer writer = new Writer(this);
        open.add(writer);
        return writer;
    }

    void remove(Writer writer, BooleanSupplier ended) {
        if (ended.getAsBoolean()) {
            open.remove(writer);
        } else {
            ending.put(writer, ended);
        }
    }

    /** Returns once the writers that are open now have ended, or {@code wanted} turns false. */
    synchronized void await(BooleanSupplier wanted) throws InterruptedException {
        long now = System.nanoTime();
        for (Writer writer : List.copyOf(open)) {
            long since = firstSeen.computeIfAbsent(writer, unseen -> now);
            for (sweep(); open.contains(writer) && wanted.getAsBoolean(); sweep()) {
                if (System.nanoTime() - since > PATIENCE.toNanos()) {
                    throw new GuardException("A transaction has held uncommitted writes for over "
                            + PATIENCE.toSeconds() + " s, and a scan would miss them. Commit it or roll it back.");
                }
                Thread.sleep(1);
            }
        }
    }

    private void sweep() {
        ending.forEach((writer, ended) -> {
            if (ended.getAsBoolean()) {
                open.remove(writer);
                ending.remove(writer);
            }
        });
    }
}
