package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** MariaDB's DDL does not wait for a prepared XA transaction whose client has left, so one may be older than the triggers. */
final class PreparedTransactions {
    private static final int TIMEOUT_MS = 5_000;
    private static final int TRIES = 20;

    private PreparedTransactions() {}

    /** Returns once those that are prepared now have ended, or throws after two seconds. */
    static void awaitEarlier(OwnSessions sessions) throws SQLException, InterruptedException {
        if (!sessions.server().isMariaDb()) {
            return;
        }
        Set<String> earlier = new HashSet<>(list(sessions));
        for (int tries = 0; !earlier.isEmpty(); tries++) {
            if (tries == TRIES) {
                throw new SQLException("A prepared XA transaction may hold rows that no trigger has seen."
                        + " XA RECOVER lists it. Commit it or roll it back");
            }
            Thread.sleep(100);
            earlier.retainAll(list(sessions));
        }
    }

    private static List<String> list(OwnSessions sessions) throws SQLException {
        return sessions.run(
                TIMEOUT_MS, connection -> Rows.list(connection, "XA RECOVER FORMAT = 'SQL'", row -> row.getString(4)));
    }
}
