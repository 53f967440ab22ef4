package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.jdbc.internal.dialect.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.jdbc.JdbcConnection;

/** H2's connections, which have no limit and no name. */
final class H2Sessions implements Sessions {
    @Override
    public Connection physical(Connection pooled) throws SQLException {
        return pooled.unwrap(JdbcConnection.class);
    }

    @Override
    public boolean hasOpenWrites(Connection physical) throws SQLException {
        return H2Engine.session(physical).hasPendingTransaction();
    }
}
