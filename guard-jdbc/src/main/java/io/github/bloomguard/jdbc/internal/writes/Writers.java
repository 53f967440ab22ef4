package io.github.bloomguard.jdbc.internal.writes;

import io.github.bloomguard.jdbc.internal.dialect.WriterWait;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * The writers that an application has open. It needs no database, so that it can know of writes that begin before any
 * guard has started. Thread-safe.
 */
public final class Writers {

    private final Set<Writer> open = ConcurrentHashMap.newKeySet();
    private final Map<Writer, BooleanSupplier> ending = new ConcurrentHashMap<>();

    private final WriterWait<Writer> wait = new WriterWait<>(System::nanoTime);

    /** Call this before the write is sent. */
    public Writer open() {
        sweep();
        Writer writer = new Writer(this::remove);
        open.add(writer);
        return writer;
    }

    private void remove(Writer writer, BooleanSupplier ended) {
        if (ended.getAsBoolean()) {
            open.remove(writer);
        } else {
            ending.put(writer, ended);
        }
    }

    /** Returns once the writers that are open now have ended, or {@code wanted} turns false. */
    public void await(BooleanSupplier wanted) throws InterruptedException {
        wait.await(List.copyOf(open), this::isOpen, wanted);
    }

    private boolean isOpen(Writer writer) {
        sweep();
        return open.contains(writer);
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
