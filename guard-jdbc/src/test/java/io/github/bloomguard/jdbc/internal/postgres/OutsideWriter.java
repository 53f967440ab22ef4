package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes keys behind the instances' backs, and looks each up on all of them the moment it has committed. */
final class OutsideWriter {
    private final Deployment deployment;
    private final String url;
    private final Queue<String> wrongAnswers = new ConcurrentLinkedQueue<>();
    private final AtomicInteger found = new AtomicInteger();

    OutsideWriter(Deployment deployment, String url) {
        this.deployment = deployment;
        this.url = url;
    }

    /** The committed keys that an instance called absent. */
    List<String> wrongAnswers() {
        return List.copyOf(wrongAnswers);
    }

    /** How many keys every instance found in its filter. Guards that let everything through never raise this. */
    int found() {
        return found.get();
    }

    /** Writes without pause. Transactions overlap, and commit in another order than they began. */
    void keepBusy(int rounds) throws SQLException {
        try (Connection quick = DriverManager.getConnection(url);
                Connection slow = DriverManager.getConnection(url)) {
            slow.setAutoCommit(false);
            for (int round = 0; round < rounds; round++) {
                String early = insert(slow);
                read(insert(quick));
                slow.commit();
                read(early);
            }
        }
    }

    /** Writes only once every instance holds a lease, and so answers from memory. */
    void interruptLeases(int writes) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            // A session's first call of the trigger is slow enough to outlast a lease.
            read(insert(connection));
            for (int write = 0; write < writes && wrongAnswers.isEmpty(); write++) {
                deployment.awaitLeases();
                read(insert(connection));
            }
        }
    }

    private static String insert(Connection connection) throws SQLException {
        String key = UUID.randomUUID().toString();
        TestDatabase.execute(connection, Deployment.insert(key));
        return key;
    }

    private void read(String key) {
        List<Verdict> verdicts = deployment.verdicts(key);
        if (verdicts.contains(Verdict.ABSENT)) {
            wrongAnswers.add(key);
        } else if (verdicts.stream().allMatch(Verdict.MAYBE_PRESENT::equals)) {
            found.incrementAndGet();
        }
    }
}
