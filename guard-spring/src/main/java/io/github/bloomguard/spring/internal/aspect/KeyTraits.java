package io.github.bloomguard.spring.internal.aspect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a method's own code might react to in a key. One that lowers the case, strips dashes or cuts a long key short
 * looks like a plain lookup for as long as no key has an upper-case letter, a dash or that length. So a run proves the
 * method only for keys with no trait beyond those that it had.
 *
 * <p>Traits are one {@code long}: a bit for each kind of character, and the text's length in the top bits.
 */
final class KeyTraits {
    /** The traits of a key that the aspect never answers. */
    static final long UNPROVABLE = -1;

    private static final int LENGTH_SHIFT = 48;
    private static final long KINDS = (1L << LENGTH_SHIFT) - 1;
    private static final int MAX_LENGTH = Short.MAX_VALUE;

    private static final long LOWER = 1;
    private static final long UPPER = 2;
    private static final long DIGIT = 4;
    private static final long IDEOGRAPH = 8;
    private static final long LEADING_ZERO = 16;
    private static final long CONTROL = 32;

    /** Each other printable character is a kind of its own. */
    private static final long[] ASCII = new long[128];

    static {
        long next = CONTROL << 1;
        for (char letter = 0; letter < ASCII.length; letter++) {
            if (Character.isLetterOrDigit(letter)) {
                ASCII[letter] = Character.isDigit(letter) ? DIGIT : Character.isUpperCase(letter) ? UPPER : LOWER;
            } else if (Character.isISOControl(letter)) {
                ASCII[letter] = CONTROL;
            } else {
                ASCII[letter] = next;
                next <<= 1;
            }
        }
    }

    private KeyTraits() {}

    /** Gives the traits of a key, of a composite key's parts, or of a list of keys. */
    static long of(@Nullable Object key) {
        if (key instanceof String text) {
            return ofText(text);
        }
        if (key instanceof Number number) {
            // To much code, zero or a negative number means "any".
            return number.doubleValue() > 0 ? 0 : UNPROVABLE;
        }
        long traits = 0;
        if (key instanceof List<?> parts) {
            for (Object part : parts) {
                traits = union(traits, of(part));
            }
        }
        return traits;
    }

    static long union(long one, long other) {
        if (one == UNPROVABLE || other == UNPROVABLE) {
            return UNPROVABLE;
        }
        return ((one | other) & KINDS) | Math.max(one & ~KINDS, other & ~KINDS);
    }

    /** Code may trim, take empty text for none, or normalise letters outside ASCII in more ways than can be told apart. */
    private static long ofText(String text) {
        int length = text.length();
        if (length == 0 || length > MAX_LENGTH || text.charAt(0) <= ' ' || text.charAt(length - 1) <= ' ') {
            return UNPROVABLE;
        }
        long kinds = text.charAt(0) == '0' ? LEADING_ZERO : 0;
        for (int index = 0; index < length; index++) {
            char letter = text.charAt(index);
            if (letter < ASCII.length) {
                kinds |= ASCII[letter];
            } else if (Character.UnicodeBlock.CJK_UNIFIED_IDEOGRAPHS.equals(Character.UnicodeBlock.of(letter))) {
                kinds |= IDEOGRAPH;
            } else {
                return UNPROVABLE;
            }
        }
        return kinds | (long) length << LENGTH_SHIFT;
    }
}
