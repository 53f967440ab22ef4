package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.SessionEffect;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.Date;
import java.sql.NClob;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** A prepared statement. If it may be a lookup it remembers its parameters, so that its key can be judged. */
final class LazyPreparedStatement extends LazyStatement<PreparedStatement> implements PreparedStatement {
    private final StatementPlan plan;

    /** Null if the statement is known to be no lookup. */
    private final @Nullable Parameters parameters;

    private LazyPreparedStatement(
            Connection connection,
            LazySession session,
            StatementPlan plan,
            Factory<PreparedStatement> factory,
            boolean answerable) {
        super(connection, session, factory, answerable);
        this.plan = plan;
        this.parameters = plan.mayBeLookup() ? new Parameters() : null;
    }

    /** Only a lookup that has run before is not prepared at once, since a driver may reject any other text right here. */
    static PreparedStatement of(
            Connection connection,
            LazySession session,
            String sql,
            Factory<PreparedStatement> factory,
            boolean answerable)
            throws SQLException {
        StatementPlan plan = session.pool().plans().of(sql);
        LazyPreparedStatement statement = new LazyPreparedStatement(connection, session, plan, factory, answerable);
        if (plan.looksBack() && !session.isClosed()) {
            // Preparing it at the server is part of what it looks back on.
            session.followedBy(true);
        }
        if (!answerable || !plan.isValidLookup() || session.isClosed()) {
            statement.real();
        } else {
            session.unprepared().add(statement);
        }
        return statement;
    }

    @Override
    void created(PreparedStatement statement) throws SQLException {
        if (parameters != null) {
            parameters.applyTo(statement);
        }
    }

    /** Sets a value that may be plain. It must be one that nobody can change any more. */
    private void set(int index, @Nullable Object value, int type, Parameters.Setter setter) throws SQLException {
        if (parameters == null) {
            setAtTheDriver(setter);
        } else {
            remember(parameters, index, value, type, setter);
        }
    }

    private void remember(Parameters all, int index, @Nullable Object value, int type, Parameters.Setter setter)
            throws SQLException {
        boolean plain = PlainValues.isPlain(value, type);
        if (!plain) {
            setAtTheDriver(setter);
        } else if (!isLazy() || !plan.hasParameter(index)) {
            setter.apply(real());
        }
        all.set(index, plain ? value : Parameters.UNKNOWN, type, setter);
    }

    /** PostgreSQL's driver writes a large object as it is set, so it must have heard of the transaction by then. */
    private void setAtTheDriver(Parameters.Setter setter) throws SQLException {
        PreparedStatement statement = real();
        session.borrowed();
        setter.apply(statement);
    }

    /** Sets a value that only the driver understands. */
    private void setUnknown(int index, Parameters.Setter setter) throws SQLException {
        set(index, Parameters.UNKNOWN, PlainValues.UNTYPED, setter);
    }

    private <T> @Nullable T frozen(@Nullable T value) {
        return parameters == null ? value : PlainValues.frozen(value);
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        ResultSet rows = answer(plan, parameters != null ? parameters : Parameters.NONE);
        return rows != null ? rows : watched(run(plan, PreparedStatement::executeQuery));
    }

    @Override
    public boolean execute() throws SQLException {
        return answer(plan, parameters != null ? parameters : Parameters.NONE) != null
                || run(plan, PreparedStatement::execute);
    }

    /** Drivers reject a text here, or treat it as they would on a plain statement. */
    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return watched(update(planOf(sql), statement -> statement.executeQuery(sql)));
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return update(planOf(sql), statement -> statement.execute(sql));
    }

    @Override
    public int executeUpdate() throws SQLException {
        return update(plan, PreparedStatement::executeUpdate);
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return update(plan, PreparedStatement::executeLargeUpdate);
    }

    @Override
    public void addBatch() throws SQLException {
        real().addBatch();
        batched(plan);
    }

    @Override
    public void clearParameters() throws SQLException {
        if (!isLazy()) {
            real().clearParameters();
        }
        if (parameters != null) {
            parameters.clear();
        }
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        return describe(PreparedStatement::getMetaData);
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        return describe(PreparedStatement::getParameterMetaData);
    }

    /** The server describes a statement within the transaction, and may fail it. */
    private <R> R describe(Execution<PreparedStatement, R> description) throws SQLException {
        PreparedStatement statement = real();
        session.running(SessionEffect.NONE);
        return session.execute(statement, description);
    }

    @Override
    public void setNull(int index, int type) throws SQLException {
        set(index, null, type, statement -> statement.setNull(index, type));
    }

    @Override
    public void setObject(int index, @Nullable Object value) throws SQLException {
        setObject(index, value, PlainValues.UNTYPED, (statement, bound) -> statement.setObject(index, bound));
    }

    @Override
    public void setObject(int index, @Nullable Object value, int type) throws SQLException {
        setObject(index, value, type, (statement, bound) -> statement.setObject(index, bound, type));
    }

    @Override
    public void setArray(int index, @Nullable Array value) throws SQLException {
        setObject(index, value, Types.ARRAY, (statement, bound) -> statement.setArray(index, (Array) bound));
    }

    private interface ObjectSetter {
        void apply(PreparedStatement statement, @Nullable Object value) throws SQLException;
    }

    private void setObject(int index, @Nullable Object value, int type, ObjectSetter setter) throws SQLException {
        if (value instanceof LazyArray array && array.elements() != null) {
            set(index, array.elements(), type, statement -> setter.apply(statement, array.newReal()));
        } else {
            Object bound = frozen(LazyArray.forDriver(value));
            set(index, bound, type, statement -> setter.apply(statement, bound));
        }
    }

    @Override
    public void setBoolean(int index, boolean value) throws SQLException {
        set(index, value, Types.BOOLEAN, statement -> statement.setBoolean(index, value));
    }

    @Override
    public void setByte(int index, byte value) throws SQLException {
        set(index, value, Types.TINYINT, statement -> statement.setByte(index, value));
    }

    @Override
    public void setShort(int index, short value) throws SQLException {
        set(index, value, Types.SMALLINT, statement -> statement.setShort(index, value));
    }

    @Override
    public void setInt(int index, int value) throws SQLException {
        set(index, value, Types.INTEGER, statement -> statement.setInt(index, value));
    }

    @Override
    public void setLong(int index, long value) throws SQLException {
        set(index, value, Types.BIGINT, statement -> statement.setLong(index, value));
    }

    @Override
    public void setFloat(int index, float value) throws SQLException {
        set(index, value, Types.REAL, statement -> statement.setFloat(index, value));
    }

    @Override
    public void setDouble(int index, double value) throws SQLException {
        set(index, value, Types.DOUBLE, statement -> statement.setDouble(index, value));
    }

    @Override
    public void setBigDecimal(int index, BigDecimal value) throws SQLException {
        set(index, value, Types.NUMERIC, statement -> statement.setBigDecimal(index, value));
    }

    @Override
    public void setString(int index, String value) throws SQLException {
        set(index, value, Types.VARCHAR, statement -> statement.setString(index, value));
    }

    @Override
    public void setBytes(int index, byte[] value) throws SQLException {
        byte[] bound = frozen(value);
        set(index, bound, Types.VARBINARY, statement -> statement.setBytes(index, bound));
    }

    @Override
    public void setDate(int index, Date value) throws SQLException {
        Date bound = frozen(value);
        set(index, bound, Types.DATE, statement -> statement.setDate(index, bound));
    }

    @Override
    public void setTime(int index, Time value) throws SQLException {
        Time bound = frozen(value);
        set(index, bound, Types.TIME, statement -> statement.setTime(index, bound));
    }

    @Override
    public void setTimestamp(int index, Timestamp value) throws SQLException {
        Timestamp bound = frozen(value);
        set(index, bound, Types.TIMESTAMP, statement -> statement.setTimestamp(index, bound));
    }

    @Override
    public void setAsciiStream(int index, InputStream value, int length) throws SQLException {
        setUnknown(index, statement -> statement.setAsciiStream(index, value, length));
    }

    @Override
    @Deprecated
    public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
        setUnknown(index, statement -> statement.setUnicodeStream(index, value, length));
    }

    @Override
    public void setBinaryStream(int index, InputStream value, int length) throws SQLException {
        setUnknown(index, statement -> statement.setBinaryStream(index, value, length));
    }

    @Override
    public void setCharacterStream(int index, Reader reader, int length) throws SQLException {
        setUnknown(index, statement -> statement.setCharacterStream(index, reader, length));
    }

    @Override
    public void setRef(int index, Ref value) throws SQLException {
        setUnknown(index, statement -> statement.setRef(index, value));
    }

    @Override
    public void setBlob(int index, Blob value) throws SQLException {
        setUnknown(index, statement -> statement.setBlob(index, value));
    }

    @Override
    public void setClob(int index, Clob value) throws SQLException {
        setUnknown(index, statement -> statement.setClob(index, value));
    }

    @Override
    public void setDate(int index, Date value, Calendar calendar) throws SQLException {
        setUnknown(index, statement -> statement.setDate(index, value, calendar));
    }

    @Override
    public void setTime(int index, Time value, Calendar calendar) throws SQLException {
        setUnknown(index, statement -> statement.setTime(index, value, calendar));
    }

    @Override
    public void setTimestamp(int index, Timestamp value, Calendar calendar) throws SQLException {
        setUnknown(index, statement -> statement.setTimestamp(index, value, calendar));
    }

    @Override
    public void setNull(int index, int type, String typeName) throws SQLException {
        setUnknown(index, statement -> statement.setNull(index, type, typeName));
    }

    @Override
    public void setURL(int index, URL value) throws SQLException {
        setUnknown(index, statement -> statement.setURL(index, value));
    }

    @Override
    public void setRowId(int index, RowId value) throws SQLException {
        setUnknown(index, statement -> statement.setRowId(index, value));
    }

    @Override
    public void setNString(int index, String value) throws SQLException {
        setUnknown(index, statement -> statement.setNString(index, value));
    }

    @Override
    public void setNCharacterStream(int index, Reader value, long length) throws SQLException {
        setUnknown(index, statement -> statement.setNCharacterStream(index, value, length));
    }

    @Override
    public void setNClob(int index, NClob value) throws SQLException {
        setUnknown(index, statement -> statement.setNClob(index, value));
    }

    @Override
    public void setClob(int index, Reader reader, long length) throws SQLException {
        setUnknown(index, statement -> statement.setClob(index, reader, length));
    }

    @Override
    public void setBlob(int index, InputStream inputStream, long length) throws SQLException {
        setUnknown(index, statement -> statement.setBlob(index, inputStream, length));
    }

    @Override
    public void setNClob(int index, Reader reader, long length) throws SQLException {
        setUnknown(index, statement -> statement.setNClob(index, reader, length));
    }

    @Override
    public void setSQLXML(int index, SQLXML value) throws SQLException {
        setUnknown(index, statement -> statement.setSQLXML(index, value));
    }

    @Override
    public void setObject(int index, Object value, int type, int scaleOrLength) throws SQLException {
        setUnknown(index, statement -> statement.setObject(index, LazyArray.forDriver(value), type, scaleOrLength));
    }

    @Override
    public void setAsciiStream(int index, InputStream value, long length) throws SQLException {
        setUnknown(index, statement -> statement.setAsciiStream(index, value, length));
    }

    @Override
    public void setBinaryStream(int index, InputStream value, long length) throws SQLException {
        setUnknown(index, statement -> statement.setBinaryStream(index, value, length));
    }

    @Override
    public void setCharacterStream(int index, Reader reader, long length) throws SQLException {
        setUnknown(index, statement -> statement.setCharacterStream(index, reader, length));
    }

    @Override
    public void setAsciiStream(int index, InputStream value) throws SQLException {
        setUnknown(index, statement -> statement.setAsciiStream(index, value));
    }

    @Override
    public void setBinaryStream(int index, InputStream value) throws SQLException {
        setUnknown(index, statement -> statement.setBinaryStream(index, value));
    }

    @Override
    public void setCharacterStream(int index, Reader reader) throws SQLException {
        setUnknown(index, statement -> statement.setCharacterStream(index, reader));
    }

    @Override
    public void setNCharacterStream(int index, Reader value) throws SQLException {
        setUnknown(index, statement -> statement.setNCharacterStream(index, value));
    }

    @Override
    public void setClob(int index, Reader reader) throws SQLException {
        setUnknown(index, statement -> statement.setClob(index, reader));
    }

    @Override
    public void setBlob(int index, InputStream inputStream) throws SQLException {
        setUnknown(index, statement -> statement.setBlob(index, inputStream));
    }

    @Override
    public void setNClob(int index, Reader reader) throws SQLException {
        setUnknown(index, statement -> statement.setNClob(index, reader));
    }

    @Override
    public void setObject(int index, Object value, SQLType type, int scaleOrLength) throws SQLException {
        setUnknown(index, statement -> statement.setObject(index, LazyArray.forDriver(value), type, scaleOrLength));
    }

    @Override
    public void setObject(int index, Object value, SQLType type) throws SQLException {
        setUnknown(index, statement -> statement.setObject(index, LazyArray.forDriver(value), type));
    }
}
