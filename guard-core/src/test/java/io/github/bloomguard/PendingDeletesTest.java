package io.github.bloomguard;

import static io.github.bloomguard.Caller.OUTSIDE_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.filter.FilterKind;
import io.github.bloomguard.internal.FilterGuard;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A key has two rows and loses one, so a removal too many makes it absent. */
class PendingDeletesTest {
    private static final GuardSettings COUNTING = GuardSettings.DEFAULTS.withFilter(FilterKind.COUNTING);
    private static final Long KEY = 3L;

    private final SteppedExecutor executor = new SteppedExecutor();
    private final MemoryTable table = new MemoryTable();

    @AfterEach
    void stop() {
        executor.shutdownNow();
    }

    private FilterGuard start(GuardSettings settings) throws Exception {
        table.rows.add(KEY);
        FilterGuard guard =
                FilterGuard.start("test", settings, table, table, executor, Runnable::run, System::nanoTime);
        guard.awaitWarmUp();
        executor.settle();
        return guard;
    }

    @Test
    void aDeleteJustBeforeTheScanIsNotTakenFromTheNewFilter() throws Exception {
        try (FilterGuard guard = start(COUNTING)) {
            table.insert(KEY);
            table.beforeScan = () -> table.listener.deleted(KEY);
            guard.rebuild().get();
            assertThat(guard.check(KEY, OUTSIDE_TRANSACTION)).isEqualTo(Verdict.MAYBE_PRESENT);
        }
    }

    @Test
    void aDeleteBeyondASnapshotsPositionIsLeftToTheNextProcess(@TempDir Path folder) throws Exception {
        GuardSettings settings = COUNTING.withSnapshotDirectory(folder);
        FilterGuard first = start(settings);
        table.insert(KEY);
        table.afterPosition = () -> table.listener.deleted(KEY);
        first.close();
        table.afterPosition = () -> {};

        try (FilterGuard second = start(settings)) {
            assertThat(second.status().lastRebuild().fromSnapshot()).isTrue();
            table.listener.deleted(KEY);
            assertThat(second.check(KEY, OUTSIDE_TRANSACTION)).isEqualTo(Verdict.MAYBE_PRESENT);
        }
    }
}
