package io.github.bloomguard.jdbc.internal.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The application's connections, each borrowed for one use and handed back as it came. */
public final class BorrowedConnections implements Connections {
    private final DataSource application;
    private final Sessions sessions;
    private volatile boolean closed;

    public BorrowedConnections(DataSource application, Sessions sessions) {
        this.application = application;
        this.sessions = sessions;
    }

    /** Waits for as long as the application's pool makes any borrower wait. */
    @Override
    public Connection getConnection() throws SQLException {
        requireOpen();
        Connection pooled = application.getConnection();
        try {
            requireOpen();
            Connection physical = sessions.physical(pooled);
            if (sessions.hasOpenWrites(physical)) {
                throw new SQLException("The application's pool lent a connection with uncommitted writes");
            }
            return Loan.of(pooled, physical);
        } catch (SQLException | RuntimeException | Error e) {
            try (pooled) {
                throw e;
            }
        }
    }

    /** The application's pool decides when to replace its connections. */
    @Override
    public void refresh() {}

    @Override
    public void close() {
        closed = true;
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw new SQLException("The guards are closed");
        }
    }
}
