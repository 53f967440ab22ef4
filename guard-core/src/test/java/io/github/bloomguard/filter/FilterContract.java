package io.github.bloomguard.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.management.ManagementFactory;
import java.nio.CharBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every filter promises. */
abstract class FilterContract {

    abstract Filter create(long capacity, double rate, long salt);

    @Test
    void findsEveryKeyOfEveryKindEvenWhenOverfull() {
        Filter filter = create(1_000, 0.001, 1);
        long[] seeds = new SplittableRandom(1).longs(5_000).toArray();
        for (long seed : seeds) {
            filter.add(seed);
            filter.add("ключ-" + seed);
            filter.add(new UUID(seed, ~seed));
        }
        for (long seed : seeds) {
            assertThat(filter.mightContain(seed)).isTrue();
            assertThat(filter.mightContain(CharBuffer.wrap("ключ-" + seed))).isTrue();
            assertThat(filter.mightContain(new UUID(seed, ~seed))).isTrue();
        }
    }

    @Test
    void keysAddedTogetherAreFoundOneByOne() {
        Filter filter = create(2_000, 0.001, 6);
        filter.addAll(IntStream.range(0, 1_000).map(key -> key / 2).boxed().toList());
        filter.addAll(List.of("text", new UUID(1, 2)));
        assertThat(LongStream.range(0, 500)).allMatch(filter::mightContain);
        assertThat(filter.mightContain("text") && filter.mightContain(new UUID(1, 2)))
                .isTrue();
        assertThatIllegalArgumentException().isThrownBy(() -> filter.addAll(List.of(1.5)));
    }

    @Test
    void addTellsWhetherTheKeyWasNew() {
        Filter filter = create(100, 0.001, 2);
        assertThat(filter.mightContain("")).isFalse();
        assertThat(filter.add("")).isTrue();
        assertThat(filter.add("")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.01, 0.001, 0.00001})
    void holdsItsRateWhenFull(double rate) {
        Filter filter = create(200_000, rate, 3);
        LongStream.range(0, 200_000).forEach(filter::add);
        long probes = (long) (500 / rate);
        long passed = LongStream.range(200_000, 200_000 + probes)
                .filter(filter::mightContain)
                .count();
        assertThat((double) passed / (double) probes).isLessThan(rate * 1.2);
    }

    @Test
    void concurrentAddsLoseNoKey() {
        var threads = Executors.newFixedThreadPool(4);
        try {
            for (int round = 0; round < 200; round++) {
                Filter filter = create(20_000, 0.001, round);
                List<CompletableFuture<Void>> writers = IntStream.range(0, 4)
                        .mapToObj(writer -> CompletableFuture.runAsync(
                                () -> LongStream.range(writer * 5_000L, (writer + 1) * 5_000L)
                                        .forEach(filter::add),
                                threads))
                        .toList();
                writers.forEach(CompletableFuture::join);
                assertThat(LongStream.range(0, 20_000).filter(key -> !filter.mightContain(key)))
                        .isEmpty();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void lookupsAllocateNothing() {
        Filter filter = create(1_000, 0.001, 4);
        UUID uuid = new UUID(1, 2);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (long key = 0; key < 100_000; key++) {
                filter.mightContain(key);
                filter.mightContain("a key of some length");
                filter.mightContain(uuid);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated).isLessThan(10_000);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -0.1, 1, Double.NaN})
    void refusesARateItCannotHold(double rate) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> create(10, rate, 5))
                .withMessageContaining("rate");
    }
}
