package io.github.bloomguard.jdbc.internal.mysql;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Values of {@code UUID_SHORT()}, as unsigned longs: a byte of the server's id, its start time, and a counter. */
final class Ticks {
    /** No server counts this far beyond a tick while one connection lasts, so a later one is another server's. */
    static final long HORIZON = 1L << 40;

    private Ticks() {}

    /** Gives 0 for NULL. */
    static long read(ResultSet row, int column) throws SQLException {
        String text = row.getString(column);
        return text == null ? 0 : Long.parseUnsignedLong(text);
    }

    static void bind(PreparedStatement statement, long tick) throws SQLException {
        if (tick >= 0) {
            statement.setLong(1, tick);
        } else {
            statement.setBigDecimal(1, new BigDecimal(sql(tick)));
        }
    }

    static String sql(long tick) {
        return Long.toUnsignedString(tick);
    }

    static boolean isAfter(long tick, long other) {
        return Long.compareUnsigned(tick, other) > 0;
    }

    /** The lowest tick of any server with this one's id. */
    static long floor(long tick) {
        return tick & (0xFFL << 56);
    }
}
