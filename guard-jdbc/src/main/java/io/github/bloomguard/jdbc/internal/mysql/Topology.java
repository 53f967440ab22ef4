package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Refuses a server on which rows can arrive without its triggers, or whose binary log cannot carry them. */
final class Topology {
    static final String REPLICA = "This server applies another's changes, whose rows arrive without its triggers."
            + " Guard only methods that read from the one primary.";

    private static final String SETTINGS =
            "SHOW GLOBAL VARIABLES WHERE variable_name IN ('read_only', 'innodb_read_only',"
                    + " 'log_bin', 'binlog_format', 'wsrep_on', 'group_replication_single_primary_mode')";

    /** A missing right, and the syntax of MySQL before 8.0.22. */
    private static final Set<Integer> NOT_SHOWN = Set.of(1227, 1064);

    private Topology() {}

    static void requireLonePrimary(Connection connection, Server server) throws SQLException {
        List<String> settings = Rows.list(connection, SETTINGS, row -> row.getString(1) + '=' + row.getString(2));
        if (!settings.contains("read_only=OFF") || settings.contains("innodb_read_only=ON")) {
            throw new GuardException(
                    "This server is read-only, as a replica is, whose rows arrive without its triggers."
                            + " Guard only methods that read from the primary.");
        }
        if (settings.contains("wsrep_on=ON") || settings.contains("group_replication_single_primary_mode=OFF")) {
            throw new GuardException("This server is part of a multi-primary cluster, where rows that other nodes write"
                    + " arrive without its triggers. Use one primary, or remove the guard.");
        }
        if (settings.contains("log_bin=ON") && settings.contains("binlog_format=STATEMENT")) {
            throw new GuardException(
                    "The write hooks call UUID_SHORT(), which binlog_format=STATEMENT cannot replicate."
                            + " Set binlog_format to ROW or MIXED.");
        }
        if (isReplicating(connection, server)) {
            throw new GuardException(REPLICA);
        }
    }

    /** Where MySQL does not show it, a sync still notices the other server's journal rows. */
    private static boolean isReplicating(Connection connection, Server server) throws SQLException {
        if (server.isMariaDb()) {
            return Rows.one(connection, "SHOW GLOBAL STATUS LIKE 'Slaves_running'", row -> row.getInt(2) > 0);
        }
        try {
            return Rows.list(connection, "SHOW REPLICA STATUS", row -> row.getString("Replica_SQL_Running"))
                    .contains("Yes");
        } catch (SQLException e) {
            if (NOT_SHOWN.contains(e.getErrorCode())) {
                return false;
            }
            throw e;
        }
    }
}
