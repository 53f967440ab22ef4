package io.github.bloomguard;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs rebuilds at once, but chores and retries only when a test says so. */
final class SteppedExecutor extends ScheduledThreadPoolExecutor {
    final List<Long> retrySeconds = new CopyOnWriteArrayList<>();
    private final List<Runnable> chores = new CopyOnWriteArrayList<>();

    SteppedExecutor() {
        super(1);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable chore, long first, long delay, TimeUnit unit) {
        chores.add(chore);
        return super.schedule(chore, 1, TimeUnit.DAYS);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        if (delay > 0) {
            retrySeconds.add(unit.toSeconds(delay));
        }
        return super.schedule(task, delay, TimeUnit.DAYS);
    }

    /** Returns once the chores and what they started have run. */
    void runChores() throws Exception {
        submit(() -> chores.forEach(Runnable::run)).get();
        settle();
    }

    void settle() throws Exception {
        submit(() -> {}).get();
    }
}
