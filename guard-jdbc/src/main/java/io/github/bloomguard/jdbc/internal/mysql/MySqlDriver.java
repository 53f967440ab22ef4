package io.github.bloomguard.jdbc.internal.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.github.bloomguard.jdbc.internal.dialect.ResultHabits;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** MySQL Connector/J. */
final class MySqlDriver implements ClientDriver {

    @Override
    public JdbcConnection physical(Connection pooled) throws SQLException {
        return pooled.unwrap(JdbcConnection.class);
    }

    @Override
    public boolean isInTransaction(Connection physical) throws SQLException {
        return physical(physical).getSession().getServerSession().inTransactionOnServer();
    }

    @Override
    public boolean isReadOnly(Connection physical) throws SQLException {
        return physical(physical).isReadOnly(false);
    }

    @Override
    public ResultHabits resultHabits() {
        return ResultHabits.STANDARD;
    }

    @Override
    public PreparedStatement prepareAtServer(Connection physical, String sql) throws SQLException {
        return physical(physical).serverPrepareStatement(sql);
    }

    @Override
    public Statement streaming(Connection connection) throws SQLException {
        // The driver would raise the time-out to ten minutes.
        physical(connection)
                .getPropertySet()
                .getIntegerProperty(PropertyKey.netTimeoutForStreamingResults)
                .setValue(0);
        Statement statement = connection.createStatement();
        statement.setMaxRows(0);
        statement.setFetchSize(Integer.MIN_VALUE);
        return statement;
    }

    @Override
    public Connection loginLike(Connection physical) throws SQLException {
        JdbcConnection model = (JdbcConnection) physical;
        Properties settings = new Properties();
        settings.putAll(model.getProperties());
        settings.remove("host");
        settings.remove("port");
        return new NonRegisteringDriver().connect(model.getURL(), settings);
    }
}
