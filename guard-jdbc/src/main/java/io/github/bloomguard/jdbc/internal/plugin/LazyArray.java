package io.github.bloomguard.jdbc.internal.plugin;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An array of keys, as for {@code = ANY(?)}. The driver's own array is made only when something needs it. */
final class LazyArray implements Array {
    private static final Map<String, Class<? extends Object[]>> CLASSES = Map.of(
            "varchar", String[].class,
            "text", String[].class,
            "bigint", Long[].class,
            "int8", Long[].class,
            "integer", Integer[].class,
            "int", Integer[].class,
            "int4", Integer[].class,
            "uuid", UUID[].class);

    private final Object[] elements;
    private final Proxies.Target<Array> create;
    private @Nullable Array real;
    private boolean freed;

    private LazyArray(Object[] elements, Proxies.Target<Array> create) {
        this.elements = elements;
        this.create = create;
    }

    /** Returns the driver's own array unless the elements are plain values of the named type. */
    static Array of(LazySession session, @Nullable String typeName, Object @Nullable [] given) throws SQLException {
        Class<? extends Object[]> type = typeName == null ? null : CLASSES.get(typeName.toLowerCase(Locale.ROOT));
        if (type != null
                && session.pool().sessions().syntax().hasArrays()
                && given != null
                && Arrays.stream(given).allMatch(type.getComponentType()::isInstance)) {
            Object[] elements = Arrays.copyOf(given, given.length, type);
            if (PlainValues.isPlain(elements, Types.ARRAY)) {
                session.requireOpen();
                Object[] original = given.clone();
                return new LazyArray(elements, () -> session.borrowed().createArrayOf(typeName, original));
            }
        }
        return session.borrowed().createArrayOf(typeName, given);
    }

    /** Returns what to hand to the driver in place of a value that may be such an array. */
    static @Nullable Object forDriver(@Nullable Object value) throws SQLException {
        return value instanceof LazyArray lazy ? lazy.real() : value;
    }

    /** Null once the array is freed. */
    Object @Nullable [] elements() {
        return freed ? null : elements;
    }

    /** Makes an array that no {@code free} affects, for a parameter that was set before it. */
    Array newReal() throws SQLException {
        return create.get();
    }

    private Array real() throws SQLException {
        if (real == null) {
            real = create.get();
            if (freed) {
                real.free();
            }
        }
        return real;
    }

    @Override
    public void free() throws SQLException {
        freed = true;
        if (real != null) {
            real.free();
        }
    }

    @Override
    public String toString() {
        try {
            return real().toString();
        } catch (SQLException closed) {
            return "an array of a closed connection";
        }
    }

    @Override
    public String getBaseTypeName() throws SQLException {
        return real().getBaseTypeName();
    }

    @Override
    public int getBaseType() throws SQLException {
        return real().getBaseType();
    }

    @Override
    public Object getArray() throws SQLException {
        return real().getArray();
    }

    @Override
    public Object getArray(Map<String, Class<?>> map) throws SQLException {
        return real().getArray(map);
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        return real().getArray(index, count);
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
        return real().getArray(index, count, map);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return real().getResultSet();
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
        return real().getResultSet(map);
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        return real().getResultSet(index, count);
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map) throws SQLException {
        return real().getResultSet(index, count, map);
    }
}
