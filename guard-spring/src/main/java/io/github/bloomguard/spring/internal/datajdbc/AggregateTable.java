package io.github.bloomguard.spring.internal.datajdbc;

import io.github.bloomguard.spring.internal.data.DerivedQuery;
import io.github.bloomguard.spring.internal.data.DerivedQuery.Compared;
import io.github.bloomguard.spring.internal.plan.QueryDescription.Condition;
import io.github.bloomguard.spring.internal.plan.QueryDescription.Equality;
import io.github.bloomguard.spring.internal.plan.QueryDescription.Unusable;
import java.util.List;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.jdbc.core.convert.MappingJdbcConverter;
import org.springframework.data.relational.core.mapping.Column;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.relational.core.sql.IdentifierProcessing;
import org.springframework.util.ClassUtils;

/** The table of a Spring Data JDBC aggregate's root, with its names as Spring Data writes them in SQL. */
record AggregateTable(RelationalPersistentEntity<?> entity, JdbcConverter converter, IdentifierProcessing names)
        implements DerivedQuery.Attributes {

    @Override
    public List<Condition> id(Class<?> argument) {
        return conditionsOf(new Compared(entity.getRequiredIdProperty().getName(), 0, argument, false));
    }

    @Override
    public List<Condition> conditionsOf(Compared compared) {
        RelationalPersistentProperty property = converter
                .getMappingContext()
                .getPersistentPropertyPath(compared.path(), entity.getType())
                .getLeafProperty();
        if (!isOneValue(property)) {
            return List.of(new Unusable("'" + compared.path() + "' is not a single value."
                    + " Guard a derived query that names each of its properties."));
        }
        Table table = entity.findAnnotation(Table.class);
        Column column = property.findAnnotation(Column.class);
        if ((table != null && isExpression(table.value() + table.name() + table.schema()))
                || (column != null && isExpression(column.value()))) {
            return List.of(new Unusable("the table or column of '" + compared.path() + "' is named by an expression, so"
                    + " it can differ from call to call. Declare a guard for each table by properties instead."));
        }
        Class<?> stored = ClassUtils.resolvePrimitiveIfNecessary(converter.getColumnType(property));
        boolean converted = converts(converter, compared.argument());
        return List.of(new Equality(
                entity.getQualifiedTableName().toSql(names),
                property.getColumnName().toSql(names),
                compared.parameter(),
                stored == compared.argument() && !converted,
                // Spring Data has converters of its own for these.
                converted && !compared.argument().getPackageName().equals("java.time"),
                compared.ignoresCase(),
                false));
    }

    private static boolean isOneValue(RelationalPersistentProperty property) {
        return property.getType() == byte[].class
                || !(property.isEmbedded() || property.isEntity() || property.isCollectionLike() || property.isMap());
    }

    private static boolean isExpression(String name) {
        return name.contains("#{") || name.contains("${");
    }

    static boolean converts(JdbcConverter converter, Class<?> type) {
        return converter.getClass() != MappingJdbcConverter.class
                || ((MappingJdbcConverter) converter)
                        .getConversions()
                        .getCustomWriteTarget(type)
                        .isPresent();
    }
}
