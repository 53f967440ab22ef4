package io.github.bloomguard.benchmarks.cost;

import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;

/** The work of one thread in a round. */
interface Client {
    /** A thread's calls, and the nanoseconds of each if they were timed. */
    final class Calls {
        final DoubleStream.Builder nanos = DoubleStream.builder();
        long count;

        private void time(Call call) throws SQLException {
            long start = System.nanoTime();
            call.make();
            nanos.add((double) (System.nanoTime() - start));
            count++;
        }
    }

    interface Call {
        void make() throws SQLException;
    }

    /** Works until {@link System#nanoTime} reaches the end. */
    void run(long end, Calls calls) throws SQLException;

    /** Calls back to back, without timing, which would cost as much as a call that is answered from memory. */
    static Client flooding(Call call) {
        return (end, calls) -> {
            long count = 0;
            do {
                call.make();
                count++;
            } while (System.nanoTime() - end < 0);
            calls.count = count;
        };
    }

    /** Calls back to back, and times each call. */
    static Client timing(Call call) {
        return (end, calls) -> {
            do {
                calls.time(call);
            } while (System.nanoTime() - end < 0);
        };
    }

    /** Times calls that fall due at random, however long earlier ones took. What is overdue at the end is dropped. */
    static Client arriving(double perSecond, Call call) {
        return (end, calls) -> {
            long due = System.nanoTime();
            while (System.nanoTime() - end < 0) {
                due += (long) (ThreadLocalRandom.current().nextExponential() * 1e9 / perSecond);
                if (due - end >= 0) {
                    return;
                }
                sleepUntil(due);
                calls.time(call);
            }
        };
    }

    /** Times evenly spaced calls. */
    static Client steady(double perSecond, Call call) {
        return (end, calls) -> {
            long gap = (long) (1e9 / perSecond);
            for (long due = System.nanoTime(); due - end < 0 && System.nanoTime() - end < 0; due += gap) {
                sleepUntil(due);
                calls.time(call);
            }
        };
    }

    /** Makes evenly spaced calls, which do not count among the round's. */
    static Client background(int perSecond, Call call) {
        return (end, calls) -> steady(perSecond, call).run(end, new Calls());
    }

    static void sleepUntil(long time) {
        for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
