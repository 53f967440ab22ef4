package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.internal.catalog.KeyType;
import io.github.bloomguard.jdbc.internal.catalog.Numbers;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads keys from the text that PostgreSQL prints for them. */
final class TextValues {
    /** Shorter integers surely fit a {@code long}. */
    private static final int LONG_DIGITS = 19;

    private TextValues() {}

    /** Returns the canonical key of a stored row, or null if a part is NULL. */
    static @Nullable Object canonical(TableKey key, @Nullable String[] texts) {
        return key.canonicalOfRow(part -> {
            String text = texts[part];
            return text == null ? null : parse((KeyType) key.type(part), text);
        });
    }

    private static Object parse(KeyType type, String text) {
        return switch (type) {
            case TEXT, PADDED_TEXT, FOLDED_TEXT -> text;
            case NUMBER -> number(text);
            case UUID -> UUID.fromString(text);
            case BINARY -> HexFormat.of().parseHex(text, "\\x".length(), text.length());
            case BOOLEAN -> text.equals("t");
            case CALENDAR_DATE, INSTANT_DATE -> date(text);
        };
    }

    private static Object number(String text) {
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
            return Numbers.Special.NOT_FINITE;
        }
        return text.length() < LONG_DIGITS && text.indexOf('.') < 0 ? Long.valueOf(text) : new BigDecimal(text);
    }

    /** Reads the ISO style: {@code 2024-02-29}, {@code 0044-03-15 BC}, {@code -infinity}. */
    private static LocalDate date(String text) {
        if (text.endsWith("infinity")) {
            return text.startsWith("-") ? LocalDate.MIN : LocalDate.MAX;
        }
        String[] parts = text.split("[- ]", -1);
        int year = Integer.parseInt(parts[0]);
        return LocalDate.of(parts.length > 3 ? 1 - year : year, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
    }
}
