package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which server this is.
 *
 * @param release its major and minor version, such as 804 for 8.4 and 1011 for 10.11
 */
record Server(boolean isMariaDb, int release) {
    private static final Pattern VERSION = Pattern.compile("(?:5\\.5\\.5-)?(\\d+)\\.(\\d+)");

    /** Refuses one that is too old. */
    static Server of(Connection connection) throws SQLException {
        String version = Rows.one(connection, "SELECT VERSION()", row -> row.getString(1));
        Matcher number = VERSION.matcher(version);
        Server server = new Server(
                version.contains("MariaDB"),
                number.lookingAt() ? 100 * Integer.parseInt(number.group(1)) + Integer.parseInt(number.group(2)) : 0);
        if (server.release < (server.isMariaDb ? 1011 : 800)) {
            throw new GuardException("The write hooks need MySQL 8.0 or MariaDB 10.11 or later, but this is " + version
                    + ". Upgrade it, or remove the guard.");
        }
        return server;
    }

    /** An assignment for {@code SET SESSION} that limits each query's time, waits for locks included. 0 is no limit. */
    String timeLimit(int millis) {
        return isMariaDb ? "max_statement_time = " + millis / 1000.0 : "max_execution_time = " + millis;
    }
}
