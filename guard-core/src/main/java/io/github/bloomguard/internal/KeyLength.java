package io.github.bloomguard.internal;

import io.github.bloomguard.spi.KeySource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures a looked-up key against {@link KeySource#MAX_LOOKUP_LENGTH}. */
final class KeyLength {
    private KeyLength() {}

    static boolean isOverLimit(Object key) {
        return of(key) > KeySource.MAX_LOOKUP_LENGTH;
    }

    /** Values whose type keeps them short count for nothing. */
    private static long of(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof Number) {
            return value instanceof BigDecimal decimal
                    ? digits(decimal)
                    : value instanceof BigInteger integer ? digits(new BigDecimal(integer)) : 0;
        }
        if (value instanceof byte[] bytes) {
            return bytes.length;
        }
        long length = 0;
        if (value instanceof List<?> parts) {
            for (Object part : parts) {
                length += of(part);
            }
        }
        return length;
    }

    /** Counts the plain digits without writing them. A digit takes under 4 bits, and counting very many is slow. */
    private static long digits(BigDecimal number) {
        if (number.unscaledValue().bitLength() > 4 * KeySource.MAX_LOOKUP_LENGTH) {
            return Integer.MAX_VALUE;
        }
        long scale = number.scale();
        return Math.max(number.precision() - scale, 1) + Math.max(scale, 0);
    }
}
