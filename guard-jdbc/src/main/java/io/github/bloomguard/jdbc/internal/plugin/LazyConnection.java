package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.SessionEffect;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A connection that borrows from the pool only when something must really run. {@link LazySession} has its state. */
final class LazyConnection implements Connection {
    private final LazySession session;

    LazyConnection(LazySession session) {
        this.session = session;
    }

    LazySession session() {
        return session;
    }

    private Connection real() throws SQLException {
        return session.borrowed();
    }

    /** For a call that may reach the server within the transaction. */
    private Connection working() throws SQLException {
        return session.otherWork(SessionEffect.NONE);
    }

    private Statement statement(LazyStatement.Factory<Statement> factory, boolean answerable) throws SQLException {
        LazyStatement<Statement> statement = new LazyStatement<>(this, session, factory, answerable);
        if (!answerable || session.isClosed()) {
            statement.real();
        }
        return statement;
    }

    private PreparedStatement prepared(String sql, LazyStatement.Factory<PreparedStatement> factory, boolean answerable)
            throws SQLException {
        return LazyPreparedStatement.of(this, session, sql, factory, answerable);
    }

    /** An updatable result writes without a statement that the plugin would see, even after a commit. */
    private boolean isAnswerable(int type, int concurrency) throws SQLException {
        if (concurrency != ResultSet.CONCUR_READ_ONLY) {
            session.untracked();
        }
        return type == ResultSet.TYPE_FORWARD_ONLY && concurrency == ResultSet.CONCUR_READ_ONLY;
    }

    private boolean isAnswerable(int type, int concurrency, int holdability) throws SQLException {
        return isAnswerable(type, concurrency)
                && holdability == session.pool().sessions().defaults().holdability();
    }

    @Override
    public Statement createStatement() throws SQLException {
        return statement(Connection::createStatement, true);
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        return statement(real -> real.createStatement(type, concurrency), isAnswerable(type, concurrency));
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        return statement(
                real -> real.createStatement(type, concurrency, holdability),
                isAnswerable(type, concurrency, holdability));
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return prepared(sql, real -> real.prepareStatement(sql), true);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return prepared(sql, real -> real.prepareStatement(sql, type, concurrency), isAnswerable(type, concurrency));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return prepared(
                sql,
                real -> real.prepareStatement(sql, type, concurrency, holdability),
                isAnswerable(type, concurrency, holdability));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return prepared(
                sql, real -> real.prepareStatement(sql, generatedKeys), generatedKeys == Statement.NO_GENERATED_KEYS);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
        return prepared(sql, real -> real.prepareStatement(sql, keyColumns), false);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
        return prepared(sql, real -> real.prepareStatement(sql, keyColumns), false);
    }

    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        return WatchedCall.of(this, session, sql, real().prepareCall(sql));
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return WatchedCall.of(this, session, sql, real().prepareCall(sql, type, concurrency));
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        return WatchedCall.of(this, session, sql, real().prepareCall(sql, type, concurrency, holdability));
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        return session.getAutoCommit();
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        session.setAutoCommit(autoCommit);
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return session.isReadOnly();
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        session.setReadOnly(readOnly);
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        return session.getIsolation();
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        session.setIsolation(level);
    }

    @Override
    public void commit() throws SQLException {
        session.endTransaction(true);
    }

    @Override
    public void rollback() throws SQLException {
        session.endTransaction(false);
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        session.abort(executor);
    }

    @Override
    public boolean isClosed() throws SQLException {
        Connection real = session.borrowedOrNull();
        return session.isClosed() || (real != null && real.isClosed());
    }

    @Override
    public boolean isValid(int seconds) throws SQLException {
        return !session.isClosed() && real().isValid(seconds);
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        session.requireOpen();
        return LazyMetaData.of(this, session);
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        session.requireOpen();
        Connection real = session.borrowedOrNull();
        return real == null ? null : real.getWarnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        session.requireOpen();
        Connection real = session.borrowedOrNull();
        if (real != null) {
            real.clearWarnings();
        }
    }

    @Override
    public int getHoldability() throws SQLException {
        session.requireOpen();
        Connection real = session.borrowedOrNull();
        return real == null ? session.pool().sessions().defaults().holdability() : real.getHoldability();
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        session.otherWork(SessionEffect.SESSION).setSchema(schema);
    }

    @Override
    public void setCatalog(String catalog) throws SQLException {
        session.otherWork(SessionEffect.SESSION).setCatalog(catalog);
    }

    @Override
    public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
        return LazyArray.of(session, typeName, elements);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return session.otherWork(SessionEffect.SESSION).unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return real().isWrapperFor(type);
    }

    @Override
    public void setClientInfo(String name, String value) throws SQLClientInfoException {
        forClientInfo().setClientInfo(name, value);
    }

    @Override
    public void setClientInfo(Properties properties) throws SQLClientInfoException {
        forClientInfo().setClientInfo(properties);
    }

    private Connection forClientInfo() throws SQLClientInfoException {
        try {
            return real();
        } catch (SQLException e) {
            throw new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
        }
    }

    @Override
    public String toString() {
        Connection real = session.borrowedOrNull();
        return real != null ? real.toString() : super.toString();
    }

    @Override
    public String nativeSQL(String sql) throws SQLException {
        return real().nativeSQL(sql);
    }

    @Override
    public String getCatalog() throws SQLException {
        return real().getCatalog();
    }

    @Override
    public Map<String, Class<?>> getTypeMap() throws SQLException {
        return real().getTypeMap();
    }

    @Override
    public void setTypeMap(Map<String, Class<?>> map) throws SQLException {
        real().setTypeMap(map);
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        real().setHoldability(holdability);
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        return working().setSavepoint();
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        return working().setSavepoint(name);
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        working().rollback(savepoint);
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        working().releaseSavepoint(savepoint);
    }

    @Override
    public Clob createClob() throws SQLException {
        return real().createClob();
    }

    @Override
    public Blob createBlob() throws SQLException {
        return real().createBlob();
    }

    @Override
    public NClob createNClob() throws SQLException {
        return real().createNClob();
    }

    @Override
    public SQLXML createSQLXML() throws SQLException {
        return real().createSQLXML();
    }

    @Override
    public String getClientInfo(String name) throws SQLException {
        return real().getClientInfo(name);
    }

    @Override
    public Properties getClientInfo() throws SQLException {
        return real().getClientInfo();
    }

    @Override
    public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
        return real().createStruct(typeName, attributes);
    }

    @Override
    public String getSchema() throws SQLException {
        return working().getSchema();
    }

    @Override
    public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
        real().setNetworkTimeout(executor, milliseconds);
    }

    @Override
    public int getNetworkTimeout() throws SQLException {
        return real().getNetworkTimeout();
    }
}
