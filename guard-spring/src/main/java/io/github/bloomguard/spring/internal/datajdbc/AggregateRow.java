package io.github.bloomguard.spring.internal.datajdbc;

import io.github.bloomguard.spring.internal.writes.WrittenRow;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jdbc.core.convert.InsertSubject;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.jdbc.support.JdbcUtil;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;

/** Lays one entity of a Spring Data JDBC aggregate out in columns, as its statement will. */
final class AggregateRow {
    private final JdbcConverter converter;
    private final boolean inserts;
    private final WrittenRow row;

    /** {@code operation} is the name of the strategy's method. */
    AggregateRow(JdbcConverter converter, String operation) {
        this.converter = converter;
        this.inserts = !operation.startsWith("update");
        this.row = new WrittenRow(inserts);
    }

    /** {@code generatedId} is null unless the database makes the id. */
    WrittenRow of(
            RelationalPersistentEntity<?> entity,
            InsertSubject<?> subject,
            @Nullable Supplier<@Nullable Object> generatedId) {
        subject.getIdentifier()
                .forEach((column, value, type) -> row.assign(
                        column.getReference(),
                        () -> converter
                                .writeJdbcValue(value, type, JdbcUtil.targetSqlTypeFor(type))
                                .getValue()));
        if (generatedId != null) {
            row.assign(entity.getIdColumn().getReference(), generatedId);
        }
        add(entity, subject::getInstance, "", false);
        return row;
    }

    private void add(
            RelationalPersistentEntity<?> entity, Supplier<@Nullable Object> owner, String prefix, boolean inId) {
        for (RelationalPersistentProperty property : entity) {
            Supplier<@Nullable Object> value = () -> {
                Object instance = owner.get();
                return instance == null
                        ? null
                        : entity.getPropertyAccessor(instance).getProperty(property);
            };
            boolean id = inId || property.isIdProperty();
            if (property.isEmbedded()) {
                add(
                        converter.getMappingContext().getRequiredPersistentEntity(property.getType()),
                        value,
                        prefix + Objects.requireNonNullElse(property.getEmbeddedPrefix(), ""),
                        id);
            } else if (!property.isEntity() && (id || property.isWritable()) && (inserts || !property.isInsertOnly())) {
                String column = prefix + property.getColumnName().getReference();
                Supplier<@Nullable Object> bound = () -> converter
                        .writeJdbcValue(
                                value.get(), converter.getColumnType(property), converter.getTargetSqlType(property))
                        .getValue();
                if (id) {
                    // What is assigned counts first, as a generated id is.
                    row.match(column, bound);
                } else if (!row.assigns(column)) {
                    // A reference to the parent overrides a property on the same column.
                    row.assign(column, bound);
                }
            }
        }
    }
}
