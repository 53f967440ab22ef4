package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.internal.dialect.ResultHabits;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.util.constants.ServerStatus;

/** MariaDB Connector/J, version 3. */
final class MariaDbDriver implements ClientDriver {
    private static final int FETCH_SIZE = 1_000;

    @Override
    public org.mariadb.jdbc.Connection physical(Connection pooled) throws SQLException {
        return pooled.unwrap(org.mariadb.jdbc.Connection.class);
    }

    @Override
    public boolean isInTransaction(Connection physical) throws SQLException {
        return (physical(physical).getContext().getServerStatus() & ServerStatus.IN_TRANSACTION) != 0;
    }

    @Override
    public boolean isReadOnly(Connection physical) throws SQLException {
        return physical.isReadOnly();
    }

    @Override
    public ResultHabits resultHabits() {
        return ResultHabits.LENIENT;
    }

    @Override
    public PreparedStatement prepareAtServer(Connection physical, String sql) throws SQLException {
        return physical(physical)
                .prepareInternal(
                        sql,
                        Statement.NO_GENERATED_KEYS,
                        ResultSet.TYPE_FORWARD_ONLY,
                        ResultSet.CONCUR_READ_ONLY,
                        true);
    }

    @Override
    public Statement streaming(Connection connection) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setFetchSize(FETCH_SIZE);
        return statement;
    }

    @Override
    public Connection loginLike(Connection physical) throws SQLException {
        return Driver.connect(
                ((org.mariadb.jdbc.Connection) physical).getContext().getConf());
    }
}
