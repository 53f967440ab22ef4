package io.github.bloomguard.jdbc.internal.plugin;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes each call on to another result. The methods are spelled out because they are called for each column of each
 * row, where a dynamic proxy would slow down every query of the application.
 */
abstract class ForwardingResultSet implements ResultSet {

    abstract ResultSet real() throws SQLException;

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return real().isWrapperFor(type);
    }

    @Override
    public void close() throws SQLException {
        real().close();
    }

    @Override
    public boolean wasNull() throws SQLException {
        return real().wasNull();
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return real().getString(column);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return real().getBoolean(column);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return real().getByte(column);
    }

    @Override
    public short getShort(int column) throws SQLException {
        return real().getShort(column);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return real().getInt(column);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return real().getLong(column);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return real().getFloat(column);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return real().getDouble(column);
    }

    @Override
    @Deprecated
    public @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        return real().getBigDecimal(column, scale);
    }

    @Override
    public byte @Nullable [] getBytes(int column) throws SQLException {
        return real().getBytes(column);
    }

    @Override
    public @Nullable Date getDate(int column) throws SQLException {
        return real().getDate(column);
    }

    @Override
    public @Nullable Time getTime(int column) throws SQLException {
        return real().getTime(column);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return real().getTimestamp(column);
    }

    @Override
    public @Nullable InputStream getAsciiStream(int column) throws SQLException {
        return real().getAsciiStream(column);
    }

    @Override
    @Deprecated
    public @Nullable InputStream getUnicodeStream(int column) throws SQLException {
        return real().getUnicodeStream(column);
    }

    @Override
    public @Nullable InputStream getBinaryStream(int column) throws SQLException {
        return real().getBinaryStream(column);
    }

    @Override
    public @Nullable String getString(String label) throws SQLException {
        return real().getString(label);
    }

    @Override
    public boolean getBoolean(String label) throws SQLException {
        return real().getBoolean(label);
    }

    @Override
    public byte getByte(String label) throws SQLException {
        return real().getByte(label);
    }

    @Override
    public short getShort(String label) throws SQLException {
        return real().getShort(label);
    }

    @Override
    public int getInt(String label) throws SQLException {
        return real().getInt(label);
    }

    @Override
    public long getLong(String label) throws SQLException {
        return real().getLong(label);
    }

    @Override
    public float getFloat(String label) throws SQLException {
        return real().getFloat(label);
    }

    @Override
    public double getDouble(String label) throws SQLException {
        return real().getDouble(label);
    }

    @Override
    @Deprecated
    public @Nullable BigDecimal getBigDecimal(String label, int scale) throws SQLException {
        return real().getBigDecimal(label, scale);
    }

    @Override
    public byte @Nullable [] getBytes(String label) throws SQLException {
        return real().getBytes(label);
    }

    @Override
    public @Nullable Date getDate(String label) throws SQLException {
        return real().getDate(label);
    }

    @Override
    public @Nullable Time getTime(String label) throws SQLException {
        return real().getTime(label);
    }

    @Override
    public @Nullable Timestamp getTimestamp(String label) throws SQLException {
        return real().getTimestamp(label);
    }

    @Override
    public @Nullable InputStream getAsciiStream(String label) throws SQLException {
        return real().getAsciiStream(label);
    }

    @Override
    @Deprecated
    public @Nullable InputStream getUnicodeStream(String label) throws SQLException {
        return real().getUnicodeStream(label);
    }

    @Override
    public @Nullable InputStream getBinaryStream(String label) throws SQLException {
        return real().getBinaryStream(label);
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        return real().getWarnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        real().clearWarnings();
    }

    @Override
    public String getCursorName() throws SQLException {
        return real().getCursorName();
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return real().getMetaData();
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return real().getObject(column);
    }

    @Override
    public @Nullable Object getObject(String label) throws SQLException {
        return real().getObject(label);
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return real().findColumn(label);
    }

    @Override
    public @Nullable Reader getCharacterStream(int column) throws SQLException {
        return real().getCharacterStream(column);
    }

    @Override
    public @Nullable Reader getCharacterStream(String label) throws SQLException {
        return real().getCharacterStream(label);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return real().getBigDecimal(column);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
        return real().getBigDecimal(label);
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return real().isBeforeFirst();
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return real().isAfterLast();
    }

    @Override
    public boolean isFirst() throws SQLException {
        return real().isFirst();
    }

    @Override
    public boolean isLast() throws SQLException {
        return real().isLast();
    }

    @Override
    public void beforeFirst() throws SQLException {
        real().beforeFirst();
    }

    @Override
    public void afterLast() throws SQLException {
        real().afterLast();
    }

    @Override
    public boolean first() throws SQLException {
        return real().first();
    }

    @Override
    public boolean last() throws SQLException {
        return real().last();
    }

    @Override
    public int getRow() throws SQLException {
        return real().getRow();
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        return real().absolute(row);
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        return real().relative(rows);
    }

    @Override
    public boolean previous() throws SQLException {
        return real().previous();
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        real().setFetchDirection(direction);
    }

    @Override
    public int getFetchDirection() throws SQLException {
        return real().getFetchDirection();
    }

    @Override
    public void setFetchSize(int rows) throws SQLException {
        real().setFetchSize(rows);
    }

    @Override
    public int getFetchSize() throws SQLException {
        return real().getFetchSize();
    }

    @Override
    public int getType() throws SQLException {
        return real().getType();
    }

    @Override
    public int getConcurrency() throws SQLException {
        return real().getConcurrency();
    }

    @Override
    public boolean rowUpdated() throws SQLException {
        return real().rowUpdated();
    }

    @Override
    public boolean rowInserted() throws SQLException {
        return real().rowInserted();
    }

    @Override
    public boolean rowDeleted() throws SQLException {
        return real().rowDeleted();
    }

    @Override
    public void updateNull(int column) throws SQLException {
        real().updateNull(column);
    }

    @Override
    public void updateBoolean(int column, boolean value) throws SQLException {
        real().updateBoolean(column, value);
    }

    @Override
    public void updateByte(int column, byte value) throws SQLException {
        real().updateByte(column, value);
    }

    @Override
    public void updateShort(int column, short value) throws SQLException {
        real().updateShort(column, value);
    }

    @Override
    public void updateInt(int column, int value) throws SQLException {
        real().updateInt(column, value);
    }

    @Override
    public void updateLong(int column, long value) throws SQLException {
        real().updateLong(column, value);
    }

    @Override
    public void updateFloat(int column, float value) throws SQLException {
        real().updateFloat(column, value);
    }

    @Override
    public void updateDouble(int column, double value) throws SQLException {
        real().updateDouble(column, value);
    }

    @Override
    public void updateBigDecimal(int column, BigDecimal value) throws SQLException {
        real().updateBigDecimal(column, value);
    }

    @Override
    public void updateString(int column, String value) throws SQLException {
        real().updateString(column, value);
    }

    @Override
    public void updateBytes(int column, byte[] value) throws SQLException {
        real().updateBytes(column, value);
    }

    @Override
    public void updateDate(int column, Date value) throws SQLException {
        real().updateDate(column, value);
    }

    @Override
    public void updateTime(int column, Time value) throws SQLException {
        real().updateTime(column, value);
    }

    @Override
    public void updateTimestamp(int column, Timestamp value) throws SQLException {
        real().updateTimestamp(column, value);
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, int length) throws SQLException {
        real().updateAsciiStream(column, value, length);
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, int length) throws SQLException {
        real().updateBinaryStream(column, value, length);
    }

    @Override
    public void updateCharacterStream(int column, Reader value, int length) throws SQLException {
        real().updateCharacterStream(column, value, length);
    }

    @Override
    public void updateObject(int column, Object value, int scaleOrLength) throws SQLException {
        real().updateObject(column, value, scaleOrLength);
    }

    @Override
    public void updateObject(int column, Object value) throws SQLException {
        real().updateObject(column, value);
    }

    @Override
    public void updateNull(String label) throws SQLException {
        real().updateNull(label);
    }

    @Override
    public void updateBoolean(String label, boolean value) throws SQLException {
        real().updateBoolean(label, value);
    }

    @Override
    public void updateByte(String label, byte value) throws SQLException {
        real().updateByte(label, value);
    }

    @Override
    public void updateShort(String label, short value) throws SQLException {
        real().updateShort(label, value);
    }

    @Override
    public void updateInt(String label, int value) throws SQLException {
        real().updateInt(label, value);
    }

    @Override
    public void updateLong(String label, long value) throws SQLException {
        real().updateLong(label, value);
    }

    @Override
    public void updateFloat(String label, float value) throws SQLException {
        real().updateFloat(label, value);
    }

    @Override
    public void updateDouble(String label, double value) throws SQLException {
        real().updateDouble(label, value);
    }

    @Override
    public void updateBigDecimal(String label, BigDecimal value) throws SQLException {
        real().updateBigDecimal(label, value);
    }

    @Override
    public void updateString(String label, String value) throws SQLException {
        real().updateString(label, value);
    }

    @Override
    public void updateBytes(String label, byte[] value) throws SQLException {
        real().updateBytes(label, value);
    }

    @Override
    public void updateDate(String label, Date value) throws SQLException {
        real().updateDate(label, value);
    }

    @Override
    public void updateTime(String label, Time value) throws SQLException {
        real().updateTime(label, value);
    }

    @Override
    public void updateTimestamp(String label, Timestamp value) throws SQLException {
        real().updateTimestamp(label, value);
    }

    @Override
    public void updateAsciiStream(String label, InputStream value, int length) throws SQLException {
        real().updateAsciiStream(label, value, length);
    }

    @Override
    public void updateBinaryStream(String label, InputStream value, int length) throws SQLException {
        real().updateBinaryStream(label, value, length);
    }

    @Override
    public void updateCharacterStream(String label, Reader reader, int length) throws SQLException {
        real().updateCharacterStream(label, reader, length);
    }

    @Override
    public void updateObject(String label, Object value, int scaleOrLength) throws SQLException {
        real().updateObject(label, value, scaleOrLength);
    }

    @Override
    public void updateObject(String label, Object value) throws SQLException {
        real().updateObject(label, value);
    }

    @Override
    public void insertRow() throws SQLException {
        real().insertRow();
    }

    @Override
    public void updateRow() throws SQLException {
        real().updateRow();
    }

    @Override
    public void deleteRow() throws SQLException {
        real().deleteRow();
    }

    @Override
    public void refreshRow() throws SQLException {
        real().refreshRow();
    }

    @Override
    public void cancelRowUpdates() throws SQLException {
        real().cancelRowUpdates();
    }

    @Override
    public void moveToInsertRow() throws SQLException {
        real().moveToInsertRow();
    }

    @Override
    public void moveToCurrentRow() throws SQLException {
        real().moveToCurrentRow();
    }

    @Override
    public @Nullable Object getObject(int column, Map<String, Class<?>> map) throws SQLException {
        return real().getObject(column, map);
    }

    @Override
    public @Nullable Ref getRef(int column) throws SQLException {
        return real().getRef(column);
    }

    @Override
    public @Nullable Blob getBlob(int column) throws SQLException {
        return real().getBlob(column);
    }

    @Override
    public @Nullable Clob getClob(int column) throws SQLException {
        return real().getClob(column);
    }

    @Override
    public @Nullable Array getArray(int column) throws SQLException {
        return real().getArray(column);
    }

    @Override
    public @Nullable Object getObject(String label, Map<String, Class<?>> map) throws SQLException {
        return real().getObject(label, map);
    }

    @Override
    public @Nullable Ref getRef(String label) throws SQLException {
        return real().getRef(label);
    }

    @Override
    public @Nullable Blob getBlob(String label) throws SQLException {
        return real().getBlob(label);
    }

    @Override
    public @Nullable Clob getClob(String label) throws SQLException {
        return real().getClob(label);
    }

    @Override
    public @Nullable Array getArray(String label) throws SQLException {
        return real().getArray(label);
    }

    @Override
    public @Nullable Date getDate(int column, Calendar calendar) throws SQLException {
        return real().getDate(column, calendar);
    }

    @Override
    public @Nullable Date getDate(String label, Calendar calendar) throws SQLException {
        return real().getDate(label, calendar);
    }

    @Override
    public @Nullable Time getTime(int column, Calendar calendar) throws SQLException {
        return real().getTime(column, calendar);
    }

    @Override
    public @Nullable Time getTime(String label, Calendar calendar) throws SQLException {
        return real().getTime(label, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, Calendar calendar) throws SQLException {
        return real().getTimestamp(column, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(String label, Calendar calendar) throws SQLException {
        return real().getTimestamp(label, calendar);
    }

    @Override
    public @Nullable URL getURL(int column) throws SQLException {
        return real().getURL(column);
    }

    @Override
    public @Nullable URL getURL(String label) throws SQLException {
        return real().getURL(label);
    }

    @Override
    public void updateRef(int column, Ref value) throws SQLException {
        real().updateRef(column, value);
    }

    @Override
    public void updateRef(String label, Ref value) throws SQLException {
        real().updateRef(label, value);
    }

    @Override
    public void updateBlob(int column, Blob value) throws SQLException {
        real().updateBlob(column, value);
    }

    @Override
    public void updateBlob(String label, Blob value) throws SQLException {
        real().updateBlob(label, value);
    }

    @Override
    public void updateClob(int column, Clob value) throws SQLException {
        real().updateClob(column, value);
    }

    @Override
    public void updateClob(String label, Clob value) throws SQLException {
        real().updateClob(label, value);
    }

    @Override
    public void updateArray(int column, Array value) throws SQLException {
        real().updateArray(column, value);
    }

    @Override
    public void updateArray(String label, Array value) throws SQLException {
        real().updateArray(label, value);
    }

    @Override
    public @Nullable RowId getRowId(int column) throws SQLException {
        return real().getRowId(column);
    }

    @Override
    public @Nullable RowId getRowId(String label) throws SQLException {
        return real().getRowId(label);
    }

    @Override
    public void updateRowId(int column, RowId value) throws SQLException {
        real().updateRowId(column, value);
    }

    @Override
    public void updateRowId(String label, RowId value) throws SQLException {
        real().updateRowId(label, value);
    }

    @Override
    public int getHoldability() throws SQLException {
        return real().getHoldability();
    }

    @Override
    public boolean isClosed() throws SQLException {
        return real().isClosed();
    }

    @Override
    public void updateNString(int column, String nString) throws SQLException {
        real().updateNString(column, nString);
    }

    @Override
    public void updateNString(String label, String nString) throws SQLException {
        real().updateNString(label, nString);
    }

    @Override
    public void updateNClob(int column, NClob nClob) throws SQLException {
        real().updateNClob(column, nClob);
    }

    @Override
    public void updateNClob(String label, NClob nClob) throws SQLException {
        real().updateNClob(label, nClob);
    }

    @Override
    public @Nullable NClob getNClob(int column) throws SQLException {
        return real().getNClob(column);
    }

    @Override
    public @Nullable NClob getNClob(String label) throws SQLException {
        return real().getNClob(label);
    }

    @Override
    public @Nullable SQLXML getSQLXML(int column) throws SQLException {
        return real().getSQLXML(column);
    }

    @Override
    public @Nullable SQLXML getSQLXML(String label) throws SQLException {
        return real().getSQLXML(label);
    }

    @Override
    public void updateSQLXML(int column, SQLXML value) throws SQLException {
        real().updateSQLXML(column, value);
    }

    @Override
    public void updateSQLXML(String label, SQLXML value) throws SQLException {
        real().updateSQLXML(label, value);
    }

    @Override
    public @Nullable String getNString(int column) throws SQLException {
        return real().getNString(column);
    }

    @Override
    public @Nullable String getNString(String label) throws SQLException {
        return real().getNString(label);
    }

    @Override
    public @Nullable Reader getNCharacterStream(int column) throws SQLException {
        return real().getNCharacterStream(column);
    }

    @Override
    public @Nullable Reader getNCharacterStream(String label) throws SQLException {
        return real().getNCharacterStream(label);
    }

    @Override
    public void updateNCharacterStream(int column, Reader value, long length) throws SQLException {
        real().updateNCharacterStream(column, value, length);
    }

    @Override
    public void updateNCharacterStream(String label, Reader reader, long length) throws SQLException {
        real().updateNCharacterStream(label, reader, length);
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, long length) throws SQLException {
        real().updateAsciiStream(column, value, length);
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, long length) throws SQLException {
        real().updateBinaryStream(column, value, length);
    }

    @Override
    public void updateCharacterStream(int column, Reader value, long length) throws SQLException {
        real().updateCharacterStream(column, value, length);
    }

    @Override
    public void updateAsciiStream(String label, InputStream value, long length) throws SQLException {
        real().updateAsciiStream(label, value, length);
    }

    @Override
    public void updateBinaryStream(String label, InputStream value, long length) throws SQLException {
        real().updateBinaryStream(label, value, length);
    }

    @Override
    public void updateCharacterStream(String label, Reader reader, long length) throws SQLException {
        real().updateCharacterStream(label, reader, length);
    }

    @Override
    public void updateBlob(int column, InputStream inputStream, long length) throws SQLException {
        real().updateBlob(column, inputStream, length);
    }

    @Override
    public void updateBlob(String label, InputStream inputStream, long length) throws SQLException {
        real().updateBlob(label, inputStream, length);
    }

    @Override
    public void updateClob(int column, Reader reader, long length) throws SQLException {
        real().updateClob(column, reader, length);
    }

    @Override
    public void updateClob(String label, Reader reader, long length) throws SQLException {
        real().updateClob(label, reader, length);
    }

    @Override
    public void updateNClob(int column, Reader reader, long length) throws SQLException {
        real().updateNClob(column, reader, length);
    }

    @Override
    public void updateNClob(String label, Reader reader, long length) throws SQLException {
        real().updateNClob(label, reader, length);
    }

    @Override
    public void updateNCharacterStream(int column, Reader value) throws SQLException {
        real().updateNCharacterStream(column, value);
    }

    @Override
    public void updateNCharacterStream(String label, Reader reader) throws SQLException {
        real().updateNCharacterStream(label, reader);
    }

    @Override
    public void updateAsciiStream(int column, InputStream value) throws SQLException {
        real().updateAsciiStream(column, value);
    }

    @Override
    public void updateBinaryStream(int column, InputStream value) throws SQLException {
        real().updateBinaryStream(column, value);
    }

    @Override
    public void updateCharacterStream(int column, Reader value) throws SQLException {
        real().updateCharacterStream(column, value);
    }

    @Override
    public void updateAsciiStream(String label, InputStream value) throws SQLException {
        real().updateAsciiStream(label, value);
    }

    @Override
    public void updateBinaryStream(String label, InputStream value) throws SQLException {
        real().updateBinaryStream(label, value);
    }

    @Override
    public void updateCharacterStream(String label, Reader reader) throws SQLException {
        real().updateCharacterStream(label, reader);
    }

    @Override
    public void updateBlob(int column, InputStream inputStream) throws SQLException {
        real().updateBlob(column, inputStream);
    }

    @Override
    public void updateBlob(String label, InputStream inputStream) throws SQLException {
        real().updateBlob(label, inputStream);
    }

    @Override
    public void updateClob(int column, Reader reader) throws SQLException {
        real().updateClob(column, reader);
    }

    @Override
    public void updateClob(String label, Reader reader) throws SQLException {
        real().updateClob(label, reader);
    }

    @Override
    public void updateNClob(int column, Reader reader) throws SQLException {
        real().updateNClob(column, reader);
    }

    @Override
    public void updateNClob(String label, Reader reader) throws SQLException {
        real().updateNClob(label, reader);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        return real().getObject(column, type);
    }

    @Override
    public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
        return real().getObject(label, type);
    }

    @Override
    public void updateObject(int column, Object value, SQLType type, int scaleOrLength) throws SQLException {
        real().updateObject(column, value, type, scaleOrLength);
    }

    @Override
    public void updateObject(String label, Object value, SQLType type, int scaleOrLength) throws SQLException {
        real().updateObject(label, value, type, scaleOrLength);
    }

    @Override
    public void updateObject(int column, Object value, SQLType type) throws SQLException {
        real().updateObject(column, value, type);
    }

    @Override
    public void updateObject(String label, Object value, SQLType type) throws SQLException {
        real().updateObject(label, value, type);
    }
}
