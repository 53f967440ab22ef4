package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Server;
import io.github.bloomguard.benchmarks.database.Statistics;
import io.github.bloomguard.benchmarks.database.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the server's work for the applications' user, by database. Outside writers log in as another.
 *
 * <p>Processor time is the scheduler's count of nanoseconds for each backend, the process or thread that serves a connection.
 * A new backend is charged from its start, and one that has exited keeps what it had when it was last sampled. The server's
 * background work belongs to no side.
 */
final class Meter implements AutoCloseable {
    private final Statistics statistics;
    private final Map<Integer, Long> nanosByBackend = new HashMap<>();
    private final Map<String, Long> nanosByDatabase = new HashMap<>();

    Meter(Server server) throws SQLException {
        if (!Files.exists(Path.of("/proc/self/schedstat"))) {
            throw new IllegalStateException("This run reads /proc/<pid>/schedstat, so it needs Linux");
        }
        statistics = server.statistics();
    }

    /** Counts from zero. */
    void start() throws SQLException {
        statistics.reset();
        sample();
        nanosByDatabase.clear();
    }

    /** Returns each side's work since the start. */
    List<Work> read(List<Side> sides) throws SQLException {
        sample();
        List<Work> work = new ArrayList<>();
        for (Side side : sides) {
            long nanos = nanosByDatabase.getOrDefault(side.database(), 0L);
            work.add(statistics.statements(side.database()).plus(new Work(nanos, 0, 0, 0)));
        }
        return work;
    }

    /** Notes the backends' time, in case one exits before the next reading. */
    void sample() throws SQLException {
        statistics.backends().forEach(this::sample);
    }

    private void sample(int backend, String database) {
        try {
            String counts = Files.readString(Path.of("/proc", Integer.toString(backend), "schedstat"));
            long nanos = Long.parseLong(counts.substring(0, counts.indexOf(' ')));
            long earlier = nanosByBackend.getOrDefault(backend, 0L);
            nanosByBackend.put(backend, nanos);
            // A count that has fallen is that of a new backend with a reused process id.
            nanosByDatabase.merge(database, nanos < earlier ? nanos : nanos - earlier, Long::sum);
        } catch (IOException exited) {
            // Its last sample stands.
        }
    }

    @Override
    public void close() throws SQLException {
        statistics.close();
    }
}
