package io.github.bloomguard.jdbc.internal.catalog;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/**
 * The canonical form of a date: its year, month and day in one number. Drivers disagree on which day a {@link Date}
 * from before 1900 is, so a dialect picks the reading of its driver: by calendar or by instant.
 */
@SuppressWarnings({"JavaUtilDate", "JavaTimeDefaultTimeZone"})
final class Dates {
    /** Beyond these years a driver may send infinity, so all such dates share a form. */
    private static final int FIRST_YEAR = -4712;

    private static final int LAST_YEAR = 5_874_897;

    private Dates() {}

    static @Nullable Long byCalendar(Object value) {
        if (!(value instanceof Date date)) {
            return canonical(value);
        }
        // The driver rounds to microseconds, which can reach the next day.
        boolean roundsUp = date instanceof Timestamp time && time.getNanos() % 1_000_000 >= 999_500;
        Calendar calendar = new GregorianCalendar();
        calendar.setTimeInMillis(date.getTime() + (roundsUp ? 1 : 0));
        int year = calendar.get(Calendar.YEAR);
        return canonical(
                calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                calendar.get(Calendar.MONTH) + 1,
                calendar.get(Calendar.DAY_OF_MONTH));
    }

    static @Nullable Long byInstant(Object value) {
        return canonical(
                value instanceof Date date
                        ? LocalDate.ofInstant(Instant.ofEpochMilli(date.getTime()), ZoneId.systemDefault())
                        : value);
    }

    private static @Nullable Long canonical(Object value) {
        return value instanceof LocalDate date
                ? canonical(date.getYear(), date.getMonthValue(), date.getDayOfMonth())
                : null;
    }

    private static Long canonical(int year, int month, int day) {
        return year < FIRST_YEAR
                ? Long.MIN_VALUE
                : year > LAST_YEAR ? Long.MAX_VALUE : year * 10_000L + month * 100L + day;
    }
}
