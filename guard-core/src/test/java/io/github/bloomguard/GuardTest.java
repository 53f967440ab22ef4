package io.github.bloomguard;

import static io.github.bloomguard.Caller.OUTSIDE_TRANSACTION;
import static io.github.bloomguard.Verdict.ABSENT;
import static io.github.bloomguard.Verdict.ISOLATION;
import static io.github.bloomguard.Verdict.MAYBE_PRESENT;
import static io.github.bloomguard.Verdict.NOT_READY;
import static io.github.bloomguard.Verdict.UNFLUSHED_WORK;
import static io.github.bloomguard.Verdict.UNKNOWN_KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.bloomguard.GuardStatus.State;
import io.github.bloomguard.internal.FilterGuard;
import io.github.bloomguard.spi.Comparison;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GuardTest {
    private static final Duration SOON = Duration.ofSeconds(20);

    private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
    private final MemoryTable table = new MemoryTable();
    private FilterGuard guard;

    @AfterEach
    void stop() {
        guard.close();
        executor.shutdown();
    }

    private void start(long rows) throws InterruptedException {
        LongStream.range(0, rows).forEach(table.rows::add);
        guard = FilterGuard.start("test", GuardSettings.DEFAULTS, table, table, executor, executor, System::nanoTime);
        guard.awaitWarmUp();
    }

    private Verdict check(Object key) {
        return guard.check(key, OUTSIDE_TRANSACTION);
    }

    private void assertNoRowIsAbsent() {
        assertThat(table.rows.stream().map(this::check)).doesNotContain(ABSENT);
    }

    @Test
    void countsEachVerdict() throws Exception {
        start(2);
        assertThat(Stream.of(1L, 5L, 6L, null, "text").map(this::check))
                .containsExactly(MAYBE_PRESENT, ABSENT, ABSENT, UNKNOWN_KEY, UNKNOWN_KEY);
        assertThat(guard.status().lookups())
                .containsEntry(ABSENT, 2L)
                .containsEntry(MAYBE_PRESENT, 1L)
                .containsEntry(UNKNOWN_KEY, 2L);
    }

    @Test
    void aCallerInDoubtGoesThrough() throws Exception {
        start(2);
        assertThat(guard.check(5L, () -> Transaction.UNFLUSHED)).isEqualTo(UNFLUSHED_WORK);
        assertThat(guard.check(5L, () -> Transaction.OPAQUE)).isEqualTo(ISOLATION);
        assertThat(guard.check(5L, () -> {
                    throw new IllegalStateException();
                }))
                .isEqualTo(ISOLATION);
    }

    @Test
    void aKeyThatArrivesWithTheConfirmationIsFound() throws Exception {
        start(2);
        table.onConfirm = () -> table.insert(5L);
        assertThat(check(5L)).isEqualTo(MAYBE_PRESENT);
        table.onConfirm = () -> table.insert(6L);
        assertThat(guard.checkAll(List.of(6L), OUTSIDE_TRANSACTION)).containsExactly(MAYBE_PRESENT);
    }

    @Test
    void aMissInAFilterThatIsDroppedBeforeTheConfirmationProvesNothing() throws Exception {
        start(2);
        table.rows.add(5L);
        table.onConfirm = () -> table.listener.lost("a gap");
        assertThat(check(5L)).isIn(NOT_READY, MAYBE_PRESENT);
    }

    @Test
    void manyKeysShareOneConfirmationAndPresentKeysNeedNone() throws Exception {
        start(2);
        check(1L);
        assertThat(guard.checkAll(Arrays.asList(5L, 1L, null, 6L), OUTSIDE_TRANSACTION))
                .containsExactly(ABSENT, MAYBE_PRESENT, UNKNOWN_KEY, ABSENT);
        assertThat(table.confirmations).hasValue(1);
    }

    private Verdict together(Object... keys) {
        return guard.judgeTogether(Arrays.asList(keys), OUTSIDE_TRANSACTION, null);
    }

    @Test
    void keysJudgedTogetherAreAbsentAfterOneConfirmationAndAreNotCounted() throws Exception {
        start(2);
        assertThat(together(5L, 6L, 7L)).isEqualTo(ABSENT);
        assertThat(table.confirmations).hasValue(1);
        assertThat(together(5L)).isEqualTo(ABSENT);
        assertThat(guard.status().lookups()).containsEntry(ABSENT, 0L);
    }

    @Test
    void oneKeyInDoubtDecidesForAllWithoutAConfirmation() throws Exception {
        start(2);
        assertThat(together(5L, 6L, 1L)).isEqualTo(MAYBE_PRESENT);
        assertThat(List.of(together(5L, null), together(5L, "text"), together()))
                .containsOnly(UNKNOWN_KEY);
        assertThat(guard.judgeTogether(List.of(5L, 6L), () -> Transaction.OPAQUE, null))
                .isEqualTo(ISOLATION);
        guard.suspend();
        assertThat(together(5L, 6L)).isEqualTo(Verdict.SUSPENDED);
        guard.resume();
        guard.close();
        assertThat(together(5L, 6L)).isEqualTo(NOT_READY);
        assertThat(table.confirmations).hasValue(0);
    }

    @Test
    void anyOfSeveralKeysMayArriveWithTheConfirmation() throws Exception {
        start(2);
        table.onConfirm = () -> table.insert(6L);
        assertThat(together(5L, 6L, 7L)).isEqualTo(MAYBE_PRESENT);
        table.onConfirm = () -> table.insert(7L);
        assertThat(together(5L, 7L)).isEqualTo(MAYBE_PRESENT);
    }

    @Test
    void aSettledKeyIsAbsentAmongOthersForItsOwnComparisonAlone() throws Exception {
        start(2);
        table.rows.remove(1L);
        Comparison comparison = table.rows::contains;
        await().until(() -> {
            guard.foundNothing(1L, comparison);
            return guard.judgeTogether(List.of(5L, 1L), OUTSIDE_TRANSACTION, comparison) == ABSENT;
        });
        assertThat(together(5L, 1L)).isEqualTo(MAYBE_PRESENT);
        table.onConfirm = () -> table.insert(1L);
        assertThat(guard.judgeTogether(List.of(5L, 1L), OUTSIDE_TRANSACTION, comparison))
                .isEqualTo(MAYBE_PRESENT);
    }

    @Test
    void theOldFilterServesDuringARebuildAndBothGetTheWrites() throws Exception {
        start(10);
        table.halfwayThroughScan = () -> {
            table.insert(100L);
            assertThat(check(100L)).isEqualTo(MAYBE_PRESENT);
            assertThat(check(101L)).isEqualTo(ABSENT);
        };
        table.rows.remove(3L);
        guard.rebuild().get();
        assertNoRowIsAbsent();
        assertThat(check(3L)).isEqualTo(ABSENT);
    }

    @Test
    void aScanThatFailsHalfwayIsNeverServedAndIsTriedAgain() throws Exception {
        table.halfwayThroughScan = () -> {
            throw new IllegalStateException("broken pipe");
        };
        start(10);
        assertThat(check(100L)).isEqualTo(NOT_READY);
        assertThat(guard.status().state()).isEqualTo(State.WARMING);
        assertThat(guard.status().reason()).contains("broken pipe");

        table.halfwayThroughScan = () -> {};
        assertThat(guard.awaitReady(SOON)).isTrue();
        assertThat(guard.status().reason()).isNull();
        assertNoRowIsAbsent();
    }

    @Test
    void aFailedRebuildLeavesTheOldFilterServing() throws Exception {
        start(10);
        table.halfwayThroughScan = () -> {
            throw new IllegalStateException("broken pipe");
        };
        assertThatThrownBy(guard.rebuild()::get).hasMessageContaining("broken pipe");
        assertThat(check(100L)).isEqualTo(ABSENT);
        assertNoRowIsAbsent();
    }

    @Test
    void aFilterIsNotPromotedIfAKeyWasLostAfterItsScan() throws Exception {
        table.afterScan = () -> {
            table.afterScan = () -> {};
            table.rows.add(100L);
            table.listener.lost("a gap");
        };
        start(10);
        assertNoRowIsAbsent();
        assertThat(guard.awaitReady(SOON)).isTrue();
        assertNoRowIsAbsent();
    }

    @Test
    void losingTrustLetsLookupsThroughUntilMended() throws Exception {
        start(10);
        CompletableFuture<Void> resume = new CompletableFuture<>();
        table.halfwayThroughScan = resume::join;
        table.rows.add(100L);
        table.listener.lost("a gap");
        assertThat(check(100L)).isEqualTo(NOT_READY);
        assertThat(guard.status().state()).isEqualTo(State.MENDING);
        assertThat(guard.status().reason()).isEqualTo("a gap");

        resume.complete(null);
        assertThat(guard.awaitReady(SOON)).isTrue();
        assertThat(check(100L)).isEqualTo(MAYBE_PRESENT);
    }

    @Test
    void requestsDuringARebuildShareTheNextOne() throws Exception {
        start(10);
        CompletableFuture<Void> resume = new CompletableFuture<>();
        table.halfwayThroughScan = resume::join;
        var unused = guard.rebuild();
        await().until(() -> table.scans.get() == 2);
        List<CompletableFuture<Void>> requests =
                Stream.generate(guard::rebuild).limit(20).toList();
        resume.complete(null);
        requests.forEach(CompletableFuture::join);
        assertThat(table.scans).hasValue(3);
    }

    @Test
    void sizesItselfFromTheScanWhenTheEstimateIsLow() throws Exception {
        table.estimate = 0;
        start(100_000);
        assertThat(guard.status().keys()).isEqualTo(100_000);
        assertThat(guard.status().capacity()).isEqualTo(150_000);
    }

    @Test
    void growsWithItsTable() throws Exception {
        start(0);
        LongStream.range(0, 100_000).forEach(table::insert);
        await().until(() -> !guard.status().rebuilding());
        assertThat(guard.status().capacity()).isGreaterThan(100_000);
        assertNoRowIsAbsent();
        assertThat(LongStream.range(-100_000, 0)
                        .filter(key -> check(key) != ABSENT)
                        .count())
                .isLessThan(200);
    }

    @Test
    void aClosedGuardLetsEverythingThrough() throws Exception {
        start(10);
        guard.close();
        assertThat(check(100L)).isEqualTo(NOT_READY);
        assertThat(guard.status().state()).isEqualTo(State.CLOSED);
        assertThat(guard.rebuild()).isCompletedExceptionally();
    }

    @Test
    void aSuspendedGuardLetsEverythingThroughAndStaysCurrent() throws Exception {
        start(10);
        guard.suspend();
        table.insert(100L);
        assertThat(check(101L)).isEqualTo(Verdict.SUSPENDED);
        assertThat(guard.status().state()).isEqualTo(State.SUSPENDED);
        guard.resume();
        assertThat(Stream.of(100L, 101L).map(this::check)).containsExactly(MAYBE_PRESENT, ABSENT);
    }

    @Test
    void showsTheProgressOfAScanAndThenItsEnd() throws Exception {
        start(10_000);
        table.halfwayThroughScan = () -> {
            assertThat(guard.status().progress().expectedKeys()).isEqualTo(10_000);
            assertThat(guard.status().progress().scannedKeys()).isBetween(4_000L, 5_000L);
        };
        guard.rebuild().get();
        assertThat(guard.status().progress()).isNull();
        assertThat(guard.status().lastRebuild().fromSnapshot()).isFalse();
    }
}
