package io.github.bloomguard.spring.internal.actuate;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One guard's status as its meters read it: taken once for a scrape, and with counts that outlast a restart. */
final class Readings {
    private static final long SHARED_FOR = TimeUnit.MILLISECONDS.toNanos(20);

    private final BloomGuards guards;
    private final String name;
    private final List<GuardStatus> earlierRuns = new ArrayList<>();
    private final Set<ToDoubleFunction<GuardStatus>> readers = new HashSet<>();
    private @Nullable GuardStatus latest;
    private long takenAt;
    private boolean running;

    Readings(BloomGuards guards, String name) {
        this.guards = guards;
        this.name = name;
    }

    synchronized void start() {
        running = true;
    }

    /** The next start makes a new guard, which counts from zero. */
    synchronized void stop() {
        take();
        if (latest != null) {
            earlierRuns.add(latest);
        }
        running = false;
        latest = null;
    }

    synchronized double gauge(ToDoubleFunction<GuardStatus> value) {
        GuardStatus current = current(value);
        return current == null ? Double.NaN : value.applyAsDouble(current);
    }

    synchronized double total(ToDoubleFunction<GuardStatus> count) {
        GuardStatus current = current(count);
        return earlierRuns.stream().mapToDouble(count).sum() + (current == null ? 0 : count.applyAsDouble(current));
    }

    /** A meter that reads a second time has begun a new scrape. */
    private @Nullable GuardStatus current(ToDoubleFunction<GuardStatus> reader) {
        if (latest == null || readers.contains(reader) || System.nanoTime() - takenAt > SHARED_FOR) {
            take();
        }
        readers.add(reader);
        return latest;
    }

    private void take() {
        latest = running ? guards.status(name).orElse(null) : null;
        takenAt = System.nanoTime();
        readers.clear();
    }
}
