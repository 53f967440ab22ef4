package io.github.bloomguard.jdbc.internal.writes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What MySQL and MariaDB store for a value that does not fit its column, under {@code IGNORE} or a lax {@code sql_mode}.
 * Otherwise such a write fails, and to have reported its key does no harm.
 *
 * @param type the name of the column's type, in upper case and without its attributes
 */
record Coercion(String type, boolean unsigned, int size, int scale, boolean nullable, boolean autoIncrement) {
    private static final Map<String, Integer> BITS =
            Map.of("TINYINT", 8, "SMALLINT", 16, "MEDIUMINT", 24, "INT", 32, "INTEGER", 32, "BIGINT", 64);

    /** Reads a row of {@link DatabaseMetaData#getColumns}. */
    static Coercion of(ResultSet column) throws SQLException {
        String name = column.getString("TYPE_NAME").toUpperCase(Locale.ROOT);
        return new Coercion(
                name.replaceFirst("\\W.*", ""),
                name.contains("UNSIGNED"),
                column.getInt("COLUMN_SIZE"),
                column.getInt("DECIMAL_DIGITS"),
                column.getInt("NULLABLE") == DatabaseMetaData.columnNullable,
                "YES".equals(column.getString("IS_AUTOINCREMENT")));
    }

    /** Tells whether an insert takes this value as a request for the next number. */
    boolean generatesFor(@Nullable Object value) {
        return autoIncrement && (value == null || (value instanceof Number number && number.longValue() == 0));
    }

    /** Returns what a column that is not nullable holds in place of NULL, or null if that cannot be told. */
    @Nullable
    Object ofNull() {
        if (isNumeric()) {
            return 0L;
        }
        if (type.endsWith("CHAR") || type.endsWith("TEXT")) {
            return "";
        }
        return type.endsWith("BINARY") || type.endsWith("BLOB") ? new byte[0] : null;
    }

    /** Returns the nearest value that fits, or null if that cannot be told. */
    @Nullable
    Object fit(Object value) {
        if (value instanceof String text && type.endsWith("CHAR")) {
            return text.codePointCount(0, text.length()) > size
                    ? text.substring(0, text.offsetByCodePoints(0, size))
                    : text;
        }
        if (value instanceof String text && type.endsWith("TEXT")) {
            // Its limit is in bytes of the column's character set.
            return text.getBytes(UTF_8).length > size ? null : text;
        }
        if (value instanceof byte[] bytes) {
            return bytes.length > size ? Arrays.copyOf(bytes, size) : bytes;
        }
        BigDecimal number = exact(value);
        if (number != null) {
            return clamp(value, number);
        }
        // A driver may move an instant to the server's time zone, and so to another day.
        return value instanceof Timestamp ? null : value;
    }

    private boolean isNumeric() {
        return BITS.containsKey(type) || type.equals("DECIMAL");
    }

    private @Nullable Object clamp(Object value, BigDecimal number) {
        if (!isNumeric()) {
            // The drivers give tinyint(1) other names, which do not tell whether it has a sign.
            return number.signum() >= 0 && number.compareTo(BigDecimal.valueOf(Byte.MAX_VALUE)) <= 0 ? value : null;
        }
        Integer bits = BITS.get(type);
        BigInteger limit = bits == null ? BigInteger.TEN.pow(size) : BigInteger.TWO.pow(unsigned ? bits : bits - 1);
        BigDecimal most = new BigDecimal(limit.subtract(BigInteger.ONE), scale);
        BigDecimal least = unsigned ? BigDecimal.ZERO : bits == null ? most.negate() : new BigDecimal(limit.negate());
        return number.compareTo(most) > 0 ? most : number.compareTo(least) < 0 ? least : value;
    }

    private static @Nullable BigDecimal exact(Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        if (value instanceof BigInteger integer) {
            return new BigDecimal(integer);
        }
        return value instanceof BigDecimal decimal ? decimal : null;
    }
}
