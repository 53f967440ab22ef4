package io.github.bloomguard.benchmarks.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Runs a {@link Heat} for each contender and size, and prints the tables. */
public final class FilterSpeed {
    private static final List<String> CASES = List.of("absent%s", "present%s", "add%s", "absent%s x2", "add%s x2");

    private FilterSpeed() {}

    public static void run() throws IOException, InterruptedException {
        if (Runtime.version().feature() != 17) {
            throw new IllegalStateException(
                    "Run this on Java 17: DataSketches 7 needs its module jdk.incubator.foreign");
        }
        System.out.println("Nanoseconds a key. In brackets: that time over Bloom Guard's, so above 1 we are faster.");
        System.out.println("x2: two threads together, for the filters that are thread-safe.");
        compare(1_000_000, EnumSet.allOf(Contender.class));
        compare(50_000_000, EnumSet.range(Contender.BLOOM, Contender.FASTFILTER));
    }

    private static void compare(int keys, Set<Contender> contenders) throws IOException, InterruptedException {
        Map<Contender, Map<String, Double>> figures = new EnumMap<>(Contender.class);
        for (Contender contender : contenders) {
            figures.put(contender, heat(contender, keys));
        }
        Map<String, Double> ours = figures.getOrDefault(Contender.BLOOM, Map.of());
        for (String type : List.of("Long", "String")) {
            System.out.printf(Locale.ROOT, "%n%,d keys, %s%n", keys, type);
            System.out.printf("| %-29s | %s | %s |", "filter", Heat.BITS, Heat.RATE);
            CASES.forEach(name -> System.out.printf(" %-14s |", name.replace("%s", "")));
            System.out.println(" bytes a lookup |");
            figures.forEach((contender, its) -> printRow(contender, type, its, ours));
            double batch = figure(ours, "batch" + type);
            System.out.printf(
                    Locale.ROOT,
                    "Bloom Guard in batches of %d absent keys: %.1f, which is %.2f times as fast as one by one%n",
                    Lookups.RUN,
                    batch,
                    figure(ours, "absent" + type) / batch);
        }
    }

    private static void printRow(Contender contender, String type, Map<String, Double> its, Map<String, Double> ours) {
        System.out.printf(
                Locale.ROOT,
                "| %-29s | %10.1f | %9.3f |",
                contender.title,
                figure(its, Heat.BITS),
                figure(its, Heat.RATE));
        for (String pattern : CASES) {
            String name = pattern.replace("%s", type);
            Double time = its.get(name);
            System.out.printf(
                    " %14s |",
                    time == null ? "" : String.format(Locale.ROOT, "%.1f (%.2f)", time, time / figure(ours, name)));
        }
        System.out.printf(Locale.ROOT, " %14.0f |%n", figure(its, "absent" + type + Heat.ALLOCATED));
    }

    private static double figure(Map<String, Double> figures, String name) {
        return figures.getOrDefault(name, Double.NaN);
    }

    private static Map<String, Double> heat(Contender contender, int keys) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms2g",
                        "-Xmx2g",
                        "-XX:+AlwaysPreTouch",
                        "--add-modules=jdk.incubator.foreign",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Heat.class.getName(),
                        contender.name(),
                        Integer.toString(keys))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Map<String, Double> figures = new HashMap<>();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines()
                    .map(line -> line.split("\t", -1))
                    .filter(parts -> parts.length == 2)
                    .forEach(parts -> figures.put(parts[0], Double.valueOf(parts[1])));
        }
        if (process.waitFor() != 0) {
            throw new IOException("Timing " + contender.title + " failed with exit code " + process.exitValue());
        }
        return figures;
    }
}
