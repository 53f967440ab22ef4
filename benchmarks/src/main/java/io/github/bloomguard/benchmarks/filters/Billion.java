package io.github.bloomguard.benchmarks.filters;

import io.github.bloomguard.filter.Filter;
import io.github.bloomguard.filter.FilterKind;
import java.util.Locale;
import java.util.stream.LongStream;

/** Fills one filter with a billion keys, looks each of them up, and measures the rate. */
public final class Billion {
    private static final long KEYS = 1_000_000_000;
    private static final long ABSENT = 20_000_000;
    private static final double RATE = 0.01;
    private static final int BATCH = 10_000;

    private Billion() {}

    public static void run() {
        if (Runtime.getRuntime().maxMemory() < FilterKind.BLOOM.bytes(KEYS, RATE) * 3 / 2) {
            throw new IllegalStateException("This needs a larger heap: start Java with -Xmx3g");
        }
        Filter filter = Filter.bloom(KEYS, RATE);
        for (long first = 0; first < KEYS; first += BATCH) {
            filter.addAll(LongStream.range(first, first + BATCH).boxed().toList());
        }
        long denied = KEYS - passed(filter, 0, KEYS);
        System.out.printf(
                Locale.ROOT,
                "%,d keys in %.3f GB; %d denied; %.4f%% of %,d absent keys passed; estimated %,d keys at %.4f%%%n",
                KEYS,
                (double) filter.bytes() / 1e9,
                denied,
                100.0 * (double) passed(filter, KEYS, KEYS + ABSENT) / ABSENT,
                ABSENT,
                filter.estimatedKeys(),
                100 * filter.estimatedFalsePositiveRate());
    }

    private static long passed(Filter filter, long from, long to) {
        long passed = 0;
        for (long first = from; first < to; first += BATCH) {
            for (boolean answer : filter.mightContainEach(
                    LongStream.range(first, first + BATCH).toArray())) {
                passed += answer ? 1 : 0;
            }
        }
        return passed;
    }
}
