package io.github.bloomguard.jdbc.internal.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What {@link Connections} must know of one database's sessions. The defaults suit a database in this JVM. */
public interface Sessions {

    /** Returns the driver's own connection under a pool's, which is the same object each time that it is borrowed. */
    Connection physical(Connection pooled) throws SQLException;

    /** Tells whether an earlier borrower has left work on a {@link #physical} connection that a commit would keep. */
    boolean hasOpenWrites(Connection physical) throws SQLException;

    /** Counts the further sessions that the server would let this user open now. */
    default int room(Connection physical) throws SQLException {
        return Integer.MAX_VALUE;
    }

    /** Returns a data source that logs in as a pool's {@link #physical} connection has, if its driver can tell how. */
    default @Nullable DataSource loginsLike(DataSource pool, Connection physical) {
        return null;
    }

    /** Gives the driver properties that limit a login, for a driver that would otherwise wait for ever. */
    default Map<String, String> loginTimeouts(String jdbcUrl, Duration limit) {
        return Map.of();
    }

    /** Adds what marks a session as the guards' to the SQL with which the application's pool begins one. */
    default @Nullable String initialSql(@Nullable String applications) {
        return applications;
    }
}
