package io.github.bloomguard.benchmarks.measure;

import java.util.Locale;

/** Prints tables for the manual. */
public final class Markdown {
    private Markdown() {}

    /** Begins a table, whose first {@code labels} columns are aligned left. An argument may hold several, with bars between. */
    public static void header(int labels, String... columns) {
        int count = String.join("|", columns).split("[|]", -1).length;
        System.out.println();
        row(columns);
        System.out.println("|" + "---|".repeat(labels) + "--:|".repeat(count - labels));
    }

    public static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    /** Gives an empty cell for a figure that is not defined, such as a mean of nothing. */
    public static String number(double value, int decimals) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    public static String atMost(double figure, double target) {
        return judged(figure, "at most", target, figure <= target);
    }

    public static String atLeast(double figure, double target) {
        return judged(figure, "at least", target, figure >= target);
    }

    private static String judged(double figure, String bound, double target, boolean met) {
        return number(figure, figure < 0.1 ? 3 : 2) + " (" + bound + " "
                + number(target, 2).replaceFirst("\\.?0+$", "") + (met ? ")" : ": **missed**)");
    }
}
