package io.github.bloomguard.jdbc.internal.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bloomguard.jdbc.internal.catalog.KeyType;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Period;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code date}, as the application's driver sends it. A timestamp goes through, since drivers move it between time zones. */
final class DateType implements ColumnType {
    /** Earlier days depend on the calendar that a driver uses. The server rejects later ones. */
    private static final long FIRST = 1583_01_01;

    private static final long LAST = 9999_12_31;

    /** Some settings make a driver send the day that a {@link Date} is in another time zone. It then goes through. */
    private volatile boolean driverKeepsDays;

    /** Sends the first and the last moment of a day in each season, since two zones may have differed in the past only. */
    @Override
    @SuppressWarnings("JavaUtilDate")
    public void prepare(Connection connection) throws SQLException {
        List<LocalDate> days = LocalDate.of(1890, 1, 15)
                .datesUntil(LocalDate.of(2040, 1, 1), Period.ofMonths(3))
                .toList();
        String echo = "SELECT concat_ws(' ', " + String.join(", ", Collections.nCopies(days.size(), "?, ?")) + ")";
        try (PreparedStatement statement = connection.prepareStatement(echo)) {
            StringBuilder expected = new StringBuilder();
            int parameter = 0;
            for (LocalDate day : days) {
                statement.setDate(++parameter, Date.valueOf(day));
                statement.setDate(
                        ++parameter, new Date(Date.valueOf(day.plusDays(1)).getTime() - 1));
                expected.append(day).append(' ').append(day).append(' ');
            }
            ResultSet sent = statement.executeQuery();
            driverKeepsDays = sent.next() && expected.toString().strip().equals(sent.getString(1));
        }
    }

    @Override
    public @Nullable Object canonical(Object value) {
        return (value instanceof LocalDate || (value instanceof Date && driverKeepsDays))
                        && KeyType.CALENDAR_DATE.canonical(value) instanceof Long day
                        && day >= FIRST
                        && day <= LAST
                ? day
                : null;
    }

    /** A framework may bind a {@link LocalDate} as a {@link Date}. */
    @Override
    public boolean accepts(Class<?> declared) {
        return driverKeepsDays && (declared.isAssignableFrom(LocalDate.class) || declared.isAssignableFrom(Date.class));
    }

    @Override
    public @Nullable Object valueOf(byte[] bytes) {
        if (bytes.length != "2000-01-01".length()) {
            throw new IllegalArgumentException("A date has " + bytes.length + " bytes");
        }
        String text = new String(bytes, ISO_8859_1);
        try {
            int year = Integer.parseInt(text, 0, 4, 10);
            return year == 0
                    ? null
                    : LocalDate.of(year, Integer.parseInt(text, 5, 7, 10), Integer.parseInt(text, 8, 10, 10));
        } catch (DateTimeException storedUnderALaxMode) {
            return null;
        }
    }

    @Override
    public String literal(Object value) {
        return "DATE '" + value + "'";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DateType;
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return "MYSQL_DATE";
    }
}
