package io.github.bloomguard.benchmarks.measure;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One call, unguarded and guarded, in short rounds on one thread. Each round is compared only with its neighbour, and the
 * two sides take turns to go first, so a slow spell of the machine meets both alike.
 */
public final class Duel {
    private static final Duration USUAL_ROUND = Duration.ofMillis(40);

    public interface Call {
        /** Takes the call's serial number, and returns the number of rows. */
        int make(int serial) throws SQLException;
    }

    /** The nanoseconds a call in two neighbouring rounds. */
    public record Pair(double unguarded, double guarded) {}

    private final Call unguarded;
    private final Call guarded;
    private final int rows;
    private final @Nullable LongSupplier witness;
    private final long roundNanos;
    private int serial;
    private long guardedCalls;

    /**
     * Prepares to time two calls that must each give this many rows.
     *
     * @param witness a count of the guard's that must rise with the guarded calls, or null if they do not concern it
     */
    public Duel(Call unguarded, Call guarded, int rows, @Nullable LongSupplier witness) {
        this(unguarded, guarded, rows, witness, USUAL_ROUND);
    }

    public Duel(Call unguarded, Call guarded, int rows, @Nullable LongSupplier witness, Duration round) {
        this.roundNanos = round.toNanos();
        this.unguarded = unguarded;
        this.guarded = guarded;
        this.rows = rows;
        this.witness = witness;
    }

    /** Fails if the guarded calls have not taken the way that the case is about. */
    public List<Pair> measure(Duration duration) throws SQLException {
        long before = witness == null ? 0 : witness.getAsLong();
        guardedCalls = 0;
        List<Pair> pairs = run(duration);
        // False positives take another way.
        if (witness != null && (double) (witness.getAsLong() - before) < 0.99 * (double) guardedCalls - 1) {
            throw new IllegalStateException("The guard counted " + (witness.getAsLong() - before) + " of "
                    + guardedCalls + " calls as expected");
        }
        return pairs;
    }

    public List<Pair> run(Duration duration) throws SQLException {
        List<Pair> pairs = new ArrayList<>();
        long end = System.nanoTime() + duration.toNanos();
        do {
            pairs.add(new Pair(round(unguarded), guardedRound()));
            double first = guardedRound();
            pairs.add(new Pair(round(unguarded), first));
        } while (System.nanoTime() - end < 0);
        return pairs;
    }

    private double guardedRound() throws SQLException {
        int before = serial;
        double nanos = round(guarded);
        guardedCalls += serial - before;
        return nanos;
    }

    private double round(Call call) throws SQLException {
        long start = System.nanoTime();
        long elapsed;
        int calls = 0;
        do {
            int found = call.make(serial++);
            if (found != rows) {
                throw new IllegalStateException("A call gave " + found + " rows, not " + rows);
            }
            calls++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < roundNanos);
        return (double) elapsed / calls;
    }
}
