package io.github.bloomguard.library;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Converter;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

/** Entities with every kind of key, in a package of their own so that other tests do not map them. */
public final class Library {
    public static final UUID TOKEN = new UUID(1, 2);

    private Library() {}

    @Entity(name = "Author")
    public static class Author {
        @Id
        public Long id = 7L;

        public String name = "Ann";
    }

    @Entity(name = "Book")
    @Inheritance(strategy = InheritanceType.JOINED)
    public static class Book {
        @Id
        public Long id = 1L;

        public String title = "Straße";
        public String subtitle = "Second";

        @Enumerated(EnumType.STRING)
        public DayOfWeek named = DayOfWeek.FRIDAY;

        @Enumerated(EnumType.ORDINAL)
        public DayOfWeek numbered = DayOfWeek.FRIDAY;

        @Enumerated(EnumType.STRING)
        @JdbcTypeCode(SqlTypes.VARCHAR)
        public Month issued = Month.MAY;

        public Isbn isbn = new Isbn("1");

        @Convert(converter = Prefixed.class)
        public String code = "a";

        @Convert(converter = Rotating.class)
        public String secret = "s";

        @JdbcTypeCode(SqlTypes.VARCHAR)
        public UUID textToken = TOKEN;

        @JdbcTypeCode(SqlTypes.VARBINARY)
        public UUID binaryToken = TOKEN;

        public BigDecimal price = new BigDecimal("2.50");
        public LocalDate printed = LocalDate.of(2024, 2, 29);
        public byte[] digest = {1, 2};
        public Character grade = 'A';
        public Place place = new Place(3, "b");

        @ManyToOne
        public Author author;
    }

    @Entity(name = "Novel")
    public static class Novel extends Book {
        public String hero = "Kim";
    }

    @Entity(name = "Slot")
    public static class Slot {
        @EmbeddedId
        public Place id = new Place(3, "b");
    }

    @Entity(name = "Loan")
    @IdClass(LoanId.class)
    public static class Loan {
        @Id
        public long reader = 5;

        @Id
        public String item = "x";
    }

    public record LoanId(long reader, String item) implements Serializable {}

    @Embeddable
    public record Place(@Column(name = "room_no") int room, String shelf) implements Serializable {}

    public record Isbn(String digits) implements Serializable {}

    @Converter(autoApply = true)
    public static class Isbns implements AttributeConverter<Isbn, Long> {
        @Override
        public Long convertToDatabaseColumn(Isbn isbn) {
            return isbn == null ? null : Long.valueOf(isbn.digits());
        }

        @Override
        public Isbn convertToEntityAttribute(Long number) {
            return number == null ? null : new Isbn(number.toString());
        }
    }

    public static class Prefixed implements AttributeConverter<String, String> {
        @Override
        public String convertToDatabaseColumn(String value) {
            return "p-" + value;
        }

        @Override
        public String convertToEntityAttribute(String value) {
            return value.substring(2);
        }
    }

    /** Like encryption under whichever key is next. */
    public static class Rotating implements AttributeConverter<String, String> {
        private final AtomicInteger calls = new AtomicInteger();

        @Override
        public String convertToDatabaseColumn(String value) {
            return calls.incrementAndGet() + ":" + value;
        }

        @Override
        public String convertToEntityAttribute(String value) {
            return value.substring(value.indexOf(':') + 1);
        }
    }
}
