package io.github.bloomguard.spring;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import java.util.Locale;
import java.util.UUID;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.Formula;

@Entity
@Table(uniqueConstraints = @UniqueConstraint(columnNames = {"shelf", "bin"}))
@NamedQuery(name = "Product.findByName", query = "select p from Product p where p.name like ?1")
public class Product {
    @Id
    @GeneratedValue
    Long id;

    @Column(unique = true)
    String sku;

    String name;
    boolean active = true;
    Integer shelf;
    Integer bin;
    UUID publicId;
    Maker maker;

    @Column(name = "\"Order\"")
    String quoted;

    @Enumerated(EnumType.STRING)
    Thread.State state;

    @Convert(converter = Upper.class)
    String converted;

    @ColumnTransformer(write = "lower(?)")
    String transformed;

    @Formula("upper(name)")
    String shouted;

    protected Product() {}

    Product(String sku) {
        this.sku = sku;
    }

    @Override
    public String toString() {
        return sku;
    }

    @Embeddable
    public record Maker(String makerCode) {}

    public static class Upper implements AttributeConverter<String, String> {
        @Override
        public String convertToDatabaseColumn(String value) {
            return value == null ? null : value.toUpperCase(Locale.ROOT);
        }

        @Override
        public String convertToEntityAttribute(String value) {
            return value;
        }
    }

    @Entity(name = "Payment")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    public static class Payment {
        @Id
        Long id;

        @Override
        public String toString() {
            return "payment " + id;
        }
    }

    @Entity(name = "CardPayment")
    public static class CardPayment extends Payment {}
}
