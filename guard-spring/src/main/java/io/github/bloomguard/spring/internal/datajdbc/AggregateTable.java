package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.DerivedQuery.Comparison;
import io.github.bloomguard.spring.mapping.Finder.Condition;
import io.github.bloomguard.spring.mapping.Finder.Equality;
import io.github.bloomguard.spring.mapping.Finder.Unusable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.mapping.PersistentPropertyPath;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.data.relational.core.mapping.Column;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.relational.core.sql.IdentifierProcessing;

/** The table of a Spring Data JDBC aggregate's root, with its names as Spring Data writes them in SQL. */
final class AggregateTable implements DerivedQuery.Attributes {
    private final RelationalPersistentEntity<?> entity;
    private final JdbcConverter converter;
    private final IdentifierProcessing names;

    AggregateTable(RelationalPersistentEntity<?> entity, JdbcConverter converter, Dialect dialect) {
        requireFixed(entity);
        this.entity = entity;
        this.converter = converter;
        this.names = dialect.getIdentifierProcessing();
    }

    static void requireFixed(RelationalPersistentEntity<?> entity) {
        Table table = entity.findAnnotation(Table.class);
        if (table != null && isExpression(table.value() + table.name() + table.schema())) {
            throw new GuardException("the table of " + entity.getType().getSimpleName()
                    + " is named by an expression, so it can differ from call to call. Give it a fixed name.");
        }
    }

    @Override
    public List<Condition> conditionsOf(Comparison comparison) {
        PersistentPropertyPath<RelationalPersistentProperty> path =
                converter.getMappingContext().getPersistentPropertyPath(comparison.path(), entity.getType());
        RelationalPersistentProperty property = path.getLeafProperty();
        if (!isOneValue(property)) {
            return List.of(new Unusable("'" + comparison.path() + "' is not a single value."
                    + " Guard a derived query that names each of its properties."));
        }
        Column column = property.findAnnotation(Column.class);
        if (column != null && isExpression(column.value())) {
            return List.of(new Unusable(
                    "the column of '" + comparison.path() + "' is named by an expression. Give it a fixed name."));
        }
        return List.of(new Equality(
                entity.getQualifiedTableName().toSql(names),
                property.getColumnName().toSql(names),
                comparison.parameter(),
                new ConvertedValues(converter).ofProperty(property, comparison.argument()),
                comparison.ignoresCase()));
    }

    Set<String> sortable() {
        Set<String> properties = new HashSet<>();
        for (RelationalPersistentProperty property : entity) {
            if (isOneValue(property)) {
                properties.add(property.getName());
            }
        }
        return properties;
    }

    private static boolean isOneValue(RelationalPersistentProperty property) {
        return property.getType() == byte[].class
                || !(property.isEmbedded() || property.isEntity() || property.isCollectionLike() || property.isMap());
    }

    private static boolean isExpression(String name) {
        return name.contains("#{") || name.contains("${");
    }
}
