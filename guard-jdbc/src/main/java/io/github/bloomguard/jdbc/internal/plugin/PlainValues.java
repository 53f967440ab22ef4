package io.github.bloomguard.jdbc.internal.plugin;

import static java.sql.Types.BIGINT;
import static java.sql.Types.BINARY;
import static java.sql.Types.BIT;
import static java.sql.Types.BOOLEAN;
import static java.sql.Types.DATE;
import static java.sql.Types.DECIMAL;
import static java.sql.Types.DOUBLE;
import static java.sql.Types.INTEGER;
import static java.sql.Types.NUMERIC;
import static java.sql.Types.OTHER;
import static java.sql.Types.REAL;
import static java.sql.Types.SMALLINT;
import static java.sql.Types.TIME;
import static java.sql.Types.TIMESTAMP;
import static java.sql.Types.TIMESTAMP_WITH_TIMEZONE;
import static java.sql.Types.TINYINT;
import static java.sql.Types.VARBINARY;
import static java.sql.Types.VARCHAR;
import static java.util.Map.entry;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The parameter values that a driver sends as they are. It may convert or reject any other, so those go through. */
final class PlainValues {
    /** The type of a value that is set with none. */
    static final int UNTYPED = Integer.MIN_VALUE;

    /** Keeps a number within the range of a double, which it becomes when it is compared with one. */
    private static final int MAX_DIGITS = 150;

    /** The years from 1 to 9999, to within a few days. */
    private static final long FIRST_MILLI =
            Instant.parse("0001-01-05T00:00:00Z").toEpochMilli();

    private static final long LAST_MILLI =
            Instant.parse("+10000-01-05T00:00:00Z").toEpochMilli();

    private static final int MAX_OFFSET_SECONDS = 15 * 60 * 60;

    /** The types that hold each value of a class unchanged. {@code CHAR} is none: it ignores trailing spaces. */
    private static final Map<Class<?>, int[]> TYPES = Map.ofEntries(
            entry(String.class, new int[] {VARCHAR, OTHER}),
            entry(Character.class, new int[] {VARCHAR}),
            entry(Long.class, new int[] {BIGINT, NUMERIC, DECIMAL}),
            entry(Integer.class, new int[] {INTEGER, BIGINT, NUMERIC, DECIMAL}),
            entry(Short.class, new int[] {SMALLINT, INTEGER, BIGINT}),
            entry(Byte.class, new int[] {TINYINT, SMALLINT, INTEGER, BIGINT}),
            entry(BigDecimal.class, new int[] {NUMERIC, DECIMAL}),
            entry(BigInteger.class, new int[] {NUMERIC, DECIMAL}),
            entry(Double.class, new int[] {DOUBLE}),
            entry(Float.class, new int[] {REAL}),
            entry(Boolean.class, new int[] {BOOLEAN, BIT}),
            entry(UUID.class, new int[] {OTHER}),
            entry(byte[].class, new int[] {VARBINARY, BINARY}),
            entry(LocalDate.class, new int[] {DATE}),
            entry(LocalTime.class, new int[] {TIME}),
            entry(LocalDateTime.class, new int[] {TIMESTAMP}),
            entry(OffsetDateTime.class, new int[] {TIMESTAMP_WITH_TIMEZONE}),
            entry(java.sql.Date.class, new int[] {DATE}),
            entry(Time.class, new int[] {TIME}),
            entry(Timestamp.class, new int[] {TIMESTAMP}),
            entry(String[].class, new int[] {Types.ARRAY}),
            entry(Long[].class, new int[] {Types.ARRAY}),
            entry(Integer[].class, new int[] {Types.ARRAY}),
            entry(UUID[].class, new int[] {Types.ARRAY}));

    private static final Set<Integer> NULL_TYPES = IntStream.concat(
                    IntStream.of(Types.NULL, Types.CHAR, Types.FLOAT),
                    TYPES.values().stream().flatMapToInt(IntStream::of))
            .boxed()
            .collect(Collectors.toUnmodifiableSet());

    private PlainValues() {}

    static boolean isPlain(@Nullable Object value, int type) {
        if (value == null) {
            return type == UNTYPED || NULL_TYPES.contains(type);
        }
        int[] types = TYPES.get(value.getClass());
        return types != null && (type == UNTYPED || contains(types, type)) && isAcceptable(value);
    }

    /** Returns a copy of a value that its owner could change after setting it. */
    @SuppressWarnings({"unchecked", "JavaUtilDate"})
    static <T> @Nullable T frozen(@Nullable T value) {
        if (value instanceof byte[] bytes) {
            return (T) bytes.clone();
        }
        if (value instanceof Object[] elements) {
            return (T) elements.clone();
        }
        return value instanceof Date date ? (T) date.clone() : value;
    }

    /** PostgreSQL rejects text with a NUL character, and numbers and dates that are out of its range. MySQL has no NaN. */
    @SuppressWarnings("JavaUtilDate")
    private static boolean isAcceptable(Object value) {
        if (value instanceof String text) {
            return text.indexOf(0) < 0;
        }
        if (value instanceof BigDecimal number) {
            return number.precision() <= MAX_DIGITS && Math.abs((long) number.scale()) <= MAX_DIGITS;
        }
        if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue());
        }
        if (value instanceof BigInteger number) {
            return number.bitLength() <= 3 * MAX_DIGITS;
        }
        if (value instanceof Date date) {
            return date.getTime() >= FIRST_MILLI && date.getTime() <= LAST_MILLI;
        }
        if (value instanceof OffsetDateTime time && Math.abs(time.getOffset().getTotalSeconds()) > MAX_OFFSET_SECONDS) {
            return false;
        }
        if (value instanceof Temporal time && time.isSupported(ChronoField.YEAR)) {
            return time.get(ChronoField.YEAR) >= 1 && time.get(ChronoField.YEAR) <= 9_999;
        }
        if (value instanceof Object[] elements) {
            return Arrays.stream(elements).allMatch(element -> element != null && isAcceptable(element));
        }
        return !(value instanceof Character letter) || letter != 0;
    }

    private static boolean contains(int[] types, int type) {
        for (int each : types) {
            if (each == type) {
                return true;
            }
        }
        return false;
    }
}
