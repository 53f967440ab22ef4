package io.github.bloomguard.jdbc.internal.catalog;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The canonical form of a number: a {@code long} if it is one, and otherwise its digits without trailing zeros. */
public final class Numbers {
    /** Stripping zeros takes quadratic time, so numbers that agree in this many digits share a form. */
    private static final MathContext DIGITS = new MathContext(200, RoundingMode.DOWN);

    private static final int LONG_DIGITS = 19;

    /** No column holds a number this far from the point. */
    private static final int MAX_SCALE = 1_000_000_000;

    /** Stands for a stored NaN or infinity. */
    public enum Special {
        NOT_FINITE
    }

    private Numbers() {}

    static @Nullable Object canonical(Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return value;
        }
        if (value instanceof BigDecimal decimal) {
            return canonical(decimal);
        }
        if (value instanceof BigInteger integer) {
            return canonical(new BigDecimal(integer));
        }
        return value instanceof Special ? "not finite" : null;
    }

    private static Object canonical(BigDecimal value) {
        if (value.signum() != 0 && Math.abs((long) value.scale()) > MAX_SCALE) {
            return "out of range";
        }
        BigDecimal kept = value.round(DIGITS).stripTrailingZeros();
        if (kept.compareTo(value) != 0) {
            return kept + "...";
        }
        if (kept.scale() <= 0 && kept.precision() - kept.scale() <= LONG_DIGITS) {
            BigInteger integer = kept.toBigInteger();
            if (integer.bitLength() < Long.SIZE) {
                return integer.longValue();
            }
        }
        return kept.toString();
    }
}
