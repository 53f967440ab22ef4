package io.github.bloomguard.jdbc.internal.dialect;

import static java.lang.System.Logger.Level.INFO;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;

/** Decides once, at start-up, whether the guards open connections of their own or borrow the application's. */
public final class ConnectionChoice {
    private static final System.Logger LOG = System.getLogger(ConnectionChoice.class.getName());

    private ConnectionChoice() {}

    /** {@code sample} is a connection that the caller has borrowed from the application. */
    public static Connections open(DataSource application, Connection sample, Sessions sessions) throws SQLException {
        HikariDataSource hikari =
                application.isWrapperFor(HikariDataSource.class) ? application.unwrap(HikariDataSource.class) : null;
        Connection physical = sessions.physical(sample);
        // A pool wraps the driver's connections. A data source that does not logs in for each, and so can for the
        // guards.
        DataSource logins = physical == sample ? application : sessions.loginsLike(application, physical);
        if (hikari == null && logins == null) {
            return borrow(application, sessions, "only HikariCP's settings can be copied");
        }
        int needed = OwnPool.SIZE + (hikari == null ? 0 : unopened(hikari));
        int room = sessions.room(physical);
        if (room < needed) {
            return borrow(
                    application,
                    sessions,
                    "the server allows " + room + " more, and the two pools may need " + needed + " more");
        }
        return hikari == null ? OwnPool.over(Objects.requireNonNull(logins), sessions) : OwnPool.like(hikari, sessions);
    }

    private static int unopened(HikariDataSource pool) {
        HikariPoolMXBean running = pool.getHikariPoolMXBean();
        return pool.getMaximumPoolSize() - (running == null ? 0 : running.getTotalConnections());
    }

    private static Connections borrow(DataSource application, Sessions sessions, String why) {
        LOG.log(
                INFO,
                () -> "The guards open no connections of their own, since " + why
                        + ". They borrow the application's, so lookups go through while its pool is drained.");
        return new BorrowedConnections(application, sessions);
    }
}
