package io.github.bloomguard.benchmarks.measure;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Repeated measurements of one thing. */
public final class Samples {
    private final double[] sorted;

    public Samples(DoubleStream values) {
        sorted = values.sorted().toArray();
    }

    public static <T> Samples of(List<T> items, ToDoubleFunction<T> figure) {
        return new Samples(items.stream().mapToDouble(figure));
    }

    public double mean() {
        return Arrays.stream(sorted).average().orElseThrow();
    }

    public double median() {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The lower end of the median's 95% interval, or the least of a few samples. */
    public double low() {
        return sorted[outside()];
    }

    /** The upper end of the median's 95% interval, or the greatest of a few samples. */
    public double high() {
        return sorted[sorted.length - 1 - outside()];
    }

    /** The rank of a median among n samples is binomial, with a standard deviation of half the root of n. */
    private int outside() {
        return Math.max(0, (int) (sorted.length / 2.0 - 0.98 * Math.sqrt(sorted.length)));
    }
}
