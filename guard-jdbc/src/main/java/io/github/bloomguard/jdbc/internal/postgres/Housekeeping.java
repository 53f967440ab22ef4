package io.github.bloomguard.jdbc.internal.postgres;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import io.github.bloomguard.jdbc.internal.dialect.Daemons;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The work that may sleep or take long, and so must not hold up a sync: pruning, and ending leases. */
final class Housekeeping implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Housekeeping.class.getName());
    private static final int TIMEOUT_MS = 20_000;

    private final OwnSessions sessions;
    private final ScheduledExecutorService thread = Daemons.start("housekeeping");
    private boolean pruningFails;

    Housekeeping(OwnSessions sessions) {
        this.sessions = sessions;
        var unused = thread.scheduleWithFixedDelay(this::prune, 1, 1, TimeUnit.MINUTES);
    }

    void release(Watch watch) {
        thread.execute(() -> {
            try {
                call("release(" + watch.relation() + ", " + Literals.literal(watch.id()) + ")");
            } catch (SQLException | RuntimeException e) {
                LOG.log(DEBUG, () -> "The next writer of " + watch.table() + " will wait one lease: " + e);
            }
        });
    }

    @Override
    public void close() {
        Daemons.stop(thread);
    }

    private void prune() {
        try {
            // A call stops well before its time-out, and leaves the rest to the next.
            if (!call("prune()").equals(List.of("0"))) {
                thread.execute(this::prune);
            }
            pruningFails = false;
        } catch (SQLException | RuntimeException e) {
            LOG.log(pruningFails || thread.isShutdown() ? DEBUG : WARNING, () -> "The journals cannot be pruned: " + e);
            pruningFails = true;
        }
    }

    private List<String> call(String function) throws SQLException {
        return sessions.query(TIMEOUT_MS, "SELECT bloom_guard." + function, row -> row.getString(1));
    }
}
