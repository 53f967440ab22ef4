package io.github.bloomguard.shop.defence;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How long the latest requests took. */
final class Latencies {

    record Summary(double medianMillis, double p95Millis) {}

    private final long[] nanos;
    private long count;

    Latencies(int kept) {
        nanos = new long[kept];
    }

    synchronized void add(long took) {
        nanos[(int) (count++ % nanos.length)] = took;
    }

    /** Null before the first request. */
    synchronized @Nullable Summary summary() {
        if (count == 0) {
            return null;
        }
        long[] sorted = Arrays.copyOf(nanos, (int) Math.min(count, nanos.length));
        Arrays.sort(sorted);
        return new Summary(sorted[sorted.length / 2] / 1e6, sorted[sorted.length * 95 / 100] / 1e6);
    }
}
