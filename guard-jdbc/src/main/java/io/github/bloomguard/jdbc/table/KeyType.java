package io.github.bloomguard.jdbc.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a column compare. Values that the database calls equal get the same canonical form, and a value
 * that no row could hold gets one too, so that it is found absent like any other.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum KeyType {
    /** Integers of any width, and {@code numeric}. */
    NUMBER(
            Numbers::canonical,
            Numbers::parse,
            Long.class,
            Integer.class,
            Short.class,
            Byte.class,
            BigDecimal.class,
            BigInteger.class),

    TEXT(Texts::exact, text -> text, String.class, Character.class),

    /** {@code char(n)}, whose trailing spaces do not count. */
    PADDED_TEXT(Texts::unpadded, text -> text, String.class, Character.class),

    /** Text that is compared without regard to letter case, under any language's rules. */
    FOLDED_TEXT(Texts::folded, text -> text, String.class, Character.class),

    UUID(value -> value instanceof java.util.UUID ? value : null, java.util.UUID::fromString, java.util.UUID.class),

    BINARY(
            value -> value instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : null,
            text -> HexFormat.of().parseHex(text, "\\x".length(), text.length()),
            byte[].class),

    BOOLEAN(value -> value instanceof Boolean flag ? (flag ? 1L : 0L) : null, "t"::equals, Boolean.class),

    /** A date, where the driver reads a {@link Date} by its calendar fields, as PostgreSQL's does. */
    CALENDAR_DATE(
            Dates::byCalendar,
            Dates::parse,
            LocalDate.class,
            Date.class,
            java.sql.Date.class,
            java.sql.Timestamp.class),

    /** A date, where the driver reads a {@link Date} as an instant in the JVM's time zone, as H2's does. */
    INSTANT_DATE(
            Dates::byInstant, Dates::parse, LocalDate.class, Date.class, java.sql.Date.class, java.sql.Timestamp.class);

    private final Function<Object, @Nullable Object> canonical;
    private final Function<String, Object> parser;
    private final List<Class<?>> javaTypes;

    KeyType(Function<Object, @Nullable Object> canonical, Function<String, Object> parser, Class<?>... javaTypes) {
        this.canonical = canonical;
        this.parser = parser;
        this.javaTypes = List.of(javaTypes);
    }

    /** Returns the canonical form, or null if the value is of a type whose comparison is not modelled. */
    @Nullable
    Object canonical(Object value) {
        return canonical.apply(value);
    }

    /** Turns the text that PostgreSQL prints for a value into one that has its canonical form. */
    Object parse(String text) {
        return parser.apply(text);
    }

    KeyType ignoringCase() {
        return this == TEXT || this == PADDED_TEXT ? FOLDED_TEXT : this;
    }

    /** Tells whether a value declared with this class, which is not primitive, could have a canonical form. */
    boolean accepts(Class<?> declared) {
        return javaTypes.stream().anyMatch(declared::isAssignableFrom);
    }
}
