package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Server;
import io.github.bloomguard.benchmarks.database.Work;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Puts loads on sides, and tallies what the server does for each while its load runs. */
final class Rounds implements AutoCloseable {
    private static final long SAMPLE_MILLIS = 1_000;
    private static final Duration TURN = Duration.ofMillis(500);

    /** How long a load runs unmeasured before each turn, for its guards to settle on it. */
    private static final Duration LEAD_IN = Duration.ofMillis(200);

    private record Running(Future<Client.Calls> calls, Tally tally) {}

    private final Meter meter;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Rounds(Server server) throws SQLException {
        meter = new Meter(server);
    }

    /** Runs each load in turn, unmeasured. */
    void warm(List<Load> loads, Duration each) throws Exception {
        for (Load load : loads) {
            drive(tallies(List.of(load)), each);
        }
    }

    /** Gives the loads turns, in an order that reverses with each round, so that a slow spell of the machine meets all alike. */
    List<Tally> alternate(List<Load> loads, Duration each) throws Exception {
        List<Tally> tallies = tallies(loads);
        long rounds = Math.max(1, each.dividedBy(TURN));
        for (int round = 0; round < rounds; round++) {
            for (int place = 0; place < loads.size(); place++) {
                int index = round % 2 == 0 ? place : loads.size() - 1 - place;
                measure(List.of(tallies.get(index)), each.dividedBy(rounds));
            }
        }
        return tallies;
    }

    /** Runs all the loads at once. They must be light, and on different sides. */
    List<Tally> together(List<Load> loads, Duration duration) throws Exception {
        List<Tally> tallies = tallies(loads);
        measure(tallies, duration);
        return tallies;
    }

    private void measure(List<Tally> tallies, Duration duration) throws Exception {
        List<Load> loads = tallies.stream().map(tally -> tally.load).toList();
        List<Side> sides = loads.stream().map(Load::side).toList();
        drive(tallies(loads), LEAD_IN);
        meter.start();
        long nanos = drive(tallies, duration);
        List<Work> work = meter.read(sides);
        for (int index = 0; index < sides.size(); index++) {
            tallies.get(index).add(work.get(index), nanos);
            sides.get(index).requireReady();
        }
    }

    /** Returns the nanoseconds until the last call had ended. */
    private long drive(List<Tally> tallies, Duration duration) throws Exception {
        long start = System.nanoTime();
        long end = start + duration.toNanos();
        List<Running> running = new ArrayList<>();
        for (Tally tally : tallies) {
            for (Client client : tally.load.clients()) {
                Future<Client.Calls> made = threads.submit(() -> {
                    Client.Calls calls = new Client.Calls();
                    client.run(end, calls);
                    return calls;
                });
                running.add(new Running(made, tally));
            }
        }
        while (TimeUnit.NANOSECONDS.toMillis(end - System.nanoTime()) > 2 * SAMPLE_MILLIS) {
            Thread.sleep(SAMPLE_MILLIS);
            meter.sample();
        }
        Client.sleepUntil(end);
        for (Running client : running) {
            client.tally().add(client.calls().get());
        }
        return System.nanoTime() - start;
    }

    private static List<Tally> tallies(List<Load> loads) {
        return loads.stream().map(Tally::new).toList();
    }

    @Override
    public void close() throws SQLException {
        threads.shutdownNow();
        meter.close();
    }
}
