package io.github.bloomguard.jdbc.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The canonical forms of text. */
final class Texts {
    private static final char UNKNOWN_LETTER = '\uFFFD';

    private Texts() {}

    /** A driver that sends UTF-8 turns half a surrogate pair into '?', and then finds the row that has the '?'. */
    static @Nullable String exact(Object value) {
        String text = textOf(value);
        for (int i = 0; text != null && i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return new String(text.getBytes(UTF_8), UTF_8);
            }
        }
        return text;
    }

    static @Nullable String unpadded(Object value) {
        String text = exact(value);
        return text == null ? null : text.stripTrailing();
    }

    /**
     * A form that no database's {@code upper}, {@code lower} or case-blind comparison changes.
     *
     * <p>They differ by locale and library: 'ß' may become "SS", Turkish and Lithuanian add and remove dots, Greek drops
     * accents. So each letter is taken through both cases and loses its accents. The database may also know a newer
     * Unicode than the JVM, in which a letter has gained a partner, so all letters that could share one form.
     */
    static @Nullable String folded(Object value) {
        String text = exact(value);
        if (text == null) {
            return null;
        }
        int ascii = 0;
        while (ascii < text.length() && text.charAt(ascii) < 0x80) {
            ascii++;
        }
        if (ascii == text.length()) {
            return text.toLowerCase(Locale.ROOT).trim();
        }
        StringBuilder folded = new StringBuilder(text.length());
        text.codePoints().forEach(letter -> fold(letter, folded));
        return folded.toString().strip().trim();
    }

    private static void fold(int letter, StringBuilder folded) {
        String upper = Character.toString(letter).toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
        Normalizer.normalize(upper, Normalizer.Form.NFD).codePoints().forEach(part -> {
            if (mayGainAPartner(part)) {
                folded.append(UNKNOWN_LETTER);
            } else if (part == 'Ւ') {
                // The upper case of Armenian 'և' ends in this letter or the other, by locale.
                folded.append('վ');
            } else if (part < 0x300 || part > 0x36F) {
                folded.appendCodePoint(Character.toLowerCase(part));
            }
        });
    }

    private static boolean mayGainAPartner(int letter) {
        int type = Character.getType(letter);
        return type == Character.UNASSIGNED || (type == Character.LOWERCASE_LETTER && letter < 0x1D400);
    }

    private static @Nullable String textOf(Object value) {
        return value instanceof String text ? text : value instanceof Character ? value.toString() : null;
    }
}
