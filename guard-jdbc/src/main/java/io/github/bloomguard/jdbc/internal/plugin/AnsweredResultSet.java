package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.SessionEffect;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * The result of a lookup that did not run: no rows, or one that holds 0 or false. It answers the calls that read such a
 * result. For any other it runs the query after all, so that conversions and errors are the driver's own.
 */
final class AnsweredResultSet extends ForwardingResultSet {
    /** The statement that has given this result. */
    interface Owner extends Statement {
        /** Hears that the application has closed an answer. */
        void answerClosed(AnsweredResultSet answer) throws SQLException;
    }

    private final Owner statement;
    private final LazySession session;
    private final SkippedQuery query;
    private final ResultShape shape;
    private final int rows;

    /** 0 before the first row, and {@code rows + 1} after the last. */
    private int position;

    private boolean closed;
    private @Nullable ResultSet real;

    AnsweredResultSet(Owner statement, LazySession session, SkippedQuery query) {
        this.statement = statement;
        this.session = session;
        this.query = query;
        this.shape = query.answer().shape();
        this.rows = shape.value() == null ? 0 : 1;
    }

    @Override
    ResultSet real() throws SQLException {
        if (real == null) {
            if (isClosed()) {
                throw new SQLException("This ResultSet is closed", "24000");
            }
            try {
                real = query.run(session.running(SessionEffect.NONE));
            } catch (SQLException failure) {
                throw session.failed(failure);
            }
            for (int moved = 0; moved < position; moved++) {
                real.next();
            }
        }
        return real;
    }

    private boolean isLenient() {
        return session.pool().sessions().hasLenientResults();
    }

    private boolean answers() {
        return real == null && !isClosed();
    }

    /** A row may have been written by the time that the query really runs, so the answer stands even then. */
    private boolean holds(int column, Class<?> type) throws SQLException {
        return !isClosed()
                && column == 1
                && type.isInstance(shape.value())
                && (real == null ? position == 1 : real.isFirst());
    }

    /** For the same reason, the real cursor is not asked about a result that has no rows. */
    private boolean knowsCursor() {
        return answers() || (rows == 0 && !isClosed());
    }

    @Override
    public boolean next() throws SQLException {
        if (!knowsCursor()) {
            return real().next();
        }
        position = Math.min(position + 1, rows + 1);
        return position <= rows;
    }

    @Override
    public void close() throws SQLException {
        closed = true;
        if (real != null) {
            real.close();
        }
        statement.answerClosed(this);
    }

    @Override
    public boolean isClosed() {
        return closed || session.isClosed();
    }

    @Override
    public Statement getStatement() throws SQLException {
        if (!answers()) {
            real().getStatement();
        }
        return statement;
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return answers() || (real == null && isLenient())
                ? shape.metaData(() -> real().getMetaData())
                : real().getMetaData();
    }

    @Override
    public int findColumn(String label) throws SQLException {
        int column = answers() ? shape.columnOf(label) : 0;
        return column > 0 ? column : real().findColumn(label);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        session.otherWork(SessionEffect.SESSION);
        return real().unwrap(type);
    }

    @Override
    public int getType() throws SQLException {
        return answers() ? TYPE_FORWARD_ONLY : real().getType();
    }

    @Override
    public int getConcurrency() throws SQLException {
        return answers() ? CONCUR_READ_ONLY : real().getConcurrency();
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        return answers() ? null : real().getWarnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        if (!answers()) {
            real().clearWarnings();
        }
    }

    @Override
    public int getRow() throws SQLException {
        return knowsCursor() ? (position == rows && !isLenient() ? position : 0) : real().getRow();
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return knowsCursor() ? rows > 0 && position == 0 : real().isBeforeFirst();
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return knowsCursor() ? rows > 0 && position > rows : real().isAfterLast();
    }

    @Override
    public boolean isFirst() throws SQLException {
        return knowsCursor() ? rows > 0 && position == 1 : real().isFirst();
    }

    @Override
    public boolean isLast() throws SQLException {
        return knowsCursor() ? rows > 0 && position == 1 : real().isLast();
    }

    @Override
    public boolean wasNull() throws SQLException {
        return !(answers() && holds(1, Object.class)) && real().wasNull();
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return holds(column, Object.class) ? shape.value() : real().getObject(column);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        return type != null && holds(column, type) ? type.cast(shape.value()) : real().getObject(column, type);
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return holds(column, Object.class) ? shape.text() : real().getString(column);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return !holds(column, Object.class) && real().getBoolean(column);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return holds(column, Number.class) ? 0 : real().getByte(column);
    }

    @Override
    public short getShort(int column) throws SQLException {
        return holds(column, Number.class) ? 0 : real().getShort(column);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return holds(column, Number.class) ? 0 : real().getFloat(column);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return holds(column, Number.class) ? 0 : real().getDouble(column);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return holds(column, Number.class) ? 0 : real().getInt(column);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return holds(column, Number.class) ? 0 : real().getLong(column);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return holds(column, Number.class) ? BigDecimal.ZERO : real().getBigDecimal(column);
    }

    @Override
    public @Nullable Object getObject(String label) throws SQLException {
        return getObject(findColumn(label));
    }

    @Override
    public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
        return getObject(findColumn(label), type);
    }

    @Override
    public @Nullable String getString(String label) throws SQLException {
        return getString(findColumn(label));
    }

    @Override
    public boolean getBoolean(String label) throws SQLException {
        return getBoolean(findColumn(label));
    }

    @Override
    public byte getByte(String label) throws SQLException {
        return getByte(findColumn(label));
    }

    @Override
    public short getShort(String label) throws SQLException {
        return getShort(findColumn(label));
    }

    @Override
    public float getFloat(String label) throws SQLException {
        return getFloat(findColumn(label));
    }

    @Override
    public double getDouble(String label) throws SQLException {
        return getDouble(findColumn(label));
    }

    @Override
    public int getInt(String label) throws SQLException {
        return getInt(findColumn(label));
    }

    @Override
    public long getLong(String label) throws SQLException {
        return getLong(findColumn(label));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
        return getBigDecimal(findColumn(label));
    }
}
