package io.github.bloomguard.benchmarks.filters;

import io.github.bloomguard.benchmarks.filters.Contender.Subject;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Each iteration is one shot of new keys, since a loop against the clock would soon overfill the filter. */
public class Adds {

    /** The keys of one iteration, which its threads share out. */
    static final int KEYS = 1_000_000;

    @State(Scope.Benchmark)
    public static class Room {
        @Setup(Level.Iteration)
        public void make() {
            Fill.current().makeRoom(KEYS);
        }
    }

    @State(Scope.Thread)
    public static class Longs {
        long first;
        int count;

        @Setup(Level.Iteration)
        public void take(Room room, BenchmarkParams run) {
            count = KEYS / run.getThreads();
            first = Fill.current().takeLongs(count);
        }
    }

    @State(Scope.Thread)
    public static class Strings {
        String[] keys = {};

        @Setup(Level.Iteration)
        public void take(Room room, BenchmarkParams run) {
            keys = Fill.current().takeStrings(KEYS / run.getThreads());
        }
    }

    @Benchmark
    public void addLong(Longs keys) {
        Subject subject = Fill.current().subject();
        long first = keys.first;
        for (int key = 0, count = keys.count; key < count; key++) {
            subject.add(first + key);
        }
    }

    @Benchmark
    public void addString(Strings keys) {
        Subject subject = Fill.current().subject();
        for (String key : keys.keys) {
            subject.add(key);
        }
    }
}
