package io.github.bloomguard.benchmarks.plugin;

import io.github.bloomguard.benchmarks.measure.Duel;
import java.util.Locale;

/** What a case reports, and what it should reach. The finer the margin, the longer it is measured. */
enum Target {
    FIVE_TIMES("5 times as fast", 3),
    FASTER("", 3),
    THREE_PERCENT("loses at most 3%", 10),
    EVEN("", 10),
    MICROSECOND("adds under 1,000 ns", 4);

    final int seconds;
    private final String text;

    Target(String text, int seconds) {
        this.text = text;
        this.seconds = seconds;
    }

    /** The nanoseconds that the guard adds, or the guarded speed as a multiple of the unguarded. */
    double figure(Duel.Pair pair) {
        return this == MICROSECOND ? pair.guarded() - pair.unguarded() : pair.unguarded() / pair.guarded();
    }

    String format(double figure) {
        return switch (this) {
            case FIVE_TIMES, FASTER -> String.format(Locale.ROOT, "%.1fx", figure);
            case THREE_PERCENT, EVEN -> String.format(Locale.ROOT, "%.3fx", figure);
            case MICROSECOND -> String.format(Locale.ROOT, "%+,.0f ns", figure);
        };
    }

    String verdict(double figure) {
        return switch (this) {
            case FIVE_TIMES -> verdict(figure >= 5);
            case THREE_PERCENT -> verdict(figure >= 0.97);
            case MICROSECOND -> verdict(figure < 1_000);
            case FASTER, EVEN -> "-";
        };
    }

    private String verdict(boolean met) {
        return text + (met ? ": met" : ": MISSED");
    }
}
