package io.github.bloomguard.benchmarks.measure;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The system properties, all beginning with {@code cost.}, that shorten or narrow a run. Lists have commas. */
public final class Tuning {
    private static final String PREFIX = "cost.";

    private Tuning() {}

    /** How long one side is measured in one cell: {@code cost.seconds}, or else the usual time. */
    public static Duration measured(double usualSeconds) {
        return seconds("seconds", usualSeconds);
    }

    /** How long one side is warmed up: {@code cost.warm-up}, or else the usual time. */
    public static Duration warmUp(double usualSeconds) {
        return seconds("warm-up", usualSeconds);
    }

    public static List<Integer> numbers(String name, String fallback) {
        return Arrays.stream(text(name, fallback).split(",", -1))
                .map(Integer::valueOf)
                .toList();
    }

    /** Returns those that the property names, as {@code no-leases} names {@code NO_LEASES}, or all if it is not set. */
    public static <E extends Enum<E>> List<E> choice(String name, List<E> all) {
        List<String> known = all.stream().map(Tuning::word).toList();
        List<String> wanted = List.of(text(name, String.join(",", known)).split(",", -1));
        if (!known.containsAll(wanted)) {
            throw new IllegalArgumentException(PREFIX + name + " takes some of " + known + ", but is " + wanted);
        }
        return all.stream().filter(each -> wanted.contains(word(each))).toList();
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String text(String name, String fallback) {
        return System.getProperty(PREFIX + name, fallback);
    }

    private static Duration seconds(String name, double fallback) {
        return Duration.ofNanos(Math.round(1e9 * Double.parseDouble(text(name, Double.toString(fallback)))));
    }
}
