package io.github.bloomguard.jdbc.internal.mysql;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Gives text its canonical form under a collation, from its characters or from the server's weights. Immutable. */
final class Weights {

    /*
     * Two texts are equal only if their primary weights are, but for those of trailing spaces. So the form is the first
     * weights, one char for each, without trailing spaces. Cutting comes before stripping, so that padding changes nothing.
     *
     * A text's weights are those of its characters in turn, unless it has a contraction: several characters that are weighed
     * together. Text that may have one gets no form from its characters. A stored key then needs the server's weights, and a
     * lookup goes through.
     */

    static final int CODES = 1 << Character.SIZE;

    /** The class of the weights before which a form ends. */
    static final char END = Character.MAX_VALUE;

    /** Middle dots, and the vowels of Thai, Lao, New Tai Lue and Tai Viet that are written before their consonant. */
    private static final String CONTRACTING = "\u00B7\u0387\u0E40\u0E41\u0E42\u0E43\u0E44\u0EC0\u0EC1\u0EC2\u0EC3\u0EC4"
            + "\u19B5\u19B6\u19B7\u19BA\uAAB5\uAAB6\uAAB9\uAABB\uAABC";

    /** The bytes of one weight. Of three, only the last two are kept. */
    private final int width;

    /** Where in {@link #units} each character's weights begin. They end where the next one's begin. */
    private final int[] starts;

    private final char[] units;
    private final boolean[] modelled;

    /** For each weight, the one that stands for it in a form. */
    private final char[] classes;

    /** For each ASCII character, its whole form if that is one weight, and otherwise 0. */
    private final char[] ascii = new char[128];

    private final int maxUnits;
    private final char space;
    private final boolean mayEndEarly;

    private Weights(int width, int[] starts, char[] units, boolean[] modelled, char[] classes) {
        this.width = width;
        this.starts = starts;
        this.units = units;
        this.modelled = modelled;
        this.classes = classes;
        this.maxUnits = ColumnType.MAX_BYTES / width;
        this.space = classes[units[starts[' ']]];
        this.mayEndEarly = new String(classes).indexOf(END) < END;
        for (int code = 0; code < ascii.length; code++) {
            if (modelled[code] && starts[code + 1] - starts[code] == 1) {
                ascii[code] = classes[units[starts[code]]];
            }
        }
    }

    /** {@code contracts} tells whether the collation follows the Unicode Collation Algorithm, which has contractions. */
    static Weights of(List<Letter> letters, boolean contracts) {
        byte[][] weights = new byte[CODES][];
        Arrays.fill(weights, new byte[0]);
        boolean[] modelled = new boolean[CODES];
        for (Letter letter : letters) {
            if (letter.isStorable()) {
                weights[letter.code()] = letter.weights();
                modelled[letter.code()] = !(contracts && mayContract(letter.code()));
            }
        }
        int width = weights[' '].length;
        int[] starts = new int[CODES + 1];
        char[] classes = new char[CODES];
        StringBuilder units = new StringBuilder();
        for (int code = 0; code < CODES; code++) {
            for (int unit = 0; unit < weights[code].length / width; unit++) {
                units.append(unit(weights[code], unit, width));
            }
            starts[code + 1] = units.length();
            classes[code] = (char) code;
        }
        return new Weights(width, starts, units.toString().toCharArray(), modelled, classes);
    }

    private static boolean mayContract(char code) {
        return switch (Character.getType(code)) {
            case Character.NON_SPACING_MARK,
                    Character.COMBINING_SPACING_MARK,
                    Character.ENCLOSING_MARK,
                    Character.UNASSIGNED -> true;
            default -> CONTRACTING.indexOf(code) >= 0;
        };
    }

    private static char unit(byte[] weights, int index, int width) {
        int last = (index + 1) * width - 1;
        return (char) ((width == 1 ? 0 : weights[last - 1] << Byte.SIZE) | (weights[last] & 0xFF));
    }

    /** Returns weights that tell only these classes apart, and model only those characters that also pass a test. */
    Weights coarsened(char[] classes, IntPredicate stillModelled) {
        boolean[] fewer = new boolean[CODES];
        for (int code = 0; code < CODES; code++) {
            fewer[code] = modelled[code] && stillModelled.test(code);
        }
        return new Weights(width, starts, units, fewer, classes);
    }

    /** Returns the weights of a character that stands alone; none if the character set lacks it. */
    String ofCharacter(int code) {
        return new String(units, starts[code], starts[code + 1] - starts[code]);
    }

    /** Returns the form of a text, or null if one of its characters is not modelled. */
    @Nullable
    String formOf(String text) {
        int length = text.length();
        char[] form = new char[Math.min(length, maxUnits)];
        int at = 0;
        for (; at < form.length; at++) {
            char code = text.charAt(at);
            if (code >= ascii.length || ascii[code] == 0) {
                break;
            }
            form[at] = ascii[code];
        }
        int filled = at;
        for (; at < length; at++) {
            char code = text.charAt(at);
            if (!modelled[code]) {
                return null;
            }
            for (int unit = starts[code]; unit < starts[code + 1] && filled < maxUnits; unit++) {
                if (filled == form.length) {
                    form = Arrays.copyOf(form, 2 * filled);
                }
                form[filled++] = classes[units[unit]];
            }
        }
        return trimmed(form, filled);
    }

    /** Returns the form of the text that the server has given these weights. */
    String formOf(byte[] weights) {
        char[] form = new char[Math.min(weights.length / width, maxUnits)];
        for (int unit = 0; unit < form.length; unit++) {
            form[unit] = classes[unit(weights, unit, width)];
        }
        return trimmed(form, form.length);
    }

    private String trimmed(char[] form, int filled) {
        int end = mayEndEarly ? 0 : filled;
        while (end < filled && form[end] != END) {
            end++;
        }
        while (end > 0 && form[end - 1] == space) {
            end--;
        }
        return new String(form, 0, end);
    }
}
