package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import java.sql.JDBCType;
import java.sql.SQLType;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jdbc.core.convert.JdbcColumnTypes;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.data.jdbc.core.mapping.JdbcValue;
import org.springframework.data.jdbc.support.JdbcUtil;
import org.springframework.data.relational.core.conversion.AbstractRelationalConverter;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.util.ClassUtils;

/** Turns keys into the values that Spring Data JDBC binds, by asking its converter as its own queries do. */
record ConvertedValues(JdbcConverter converter) {
    /** Text that is bound as one of these is parsed, and then equals other spellings. */
    private static final Set<SQLType> PARSED = Set.of(
            JDBCType.TINYINT,
            JDBCType.SMALLINT,
            JDBCType.INTEGER,
            JDBCType.BIGINT,
            JDBCType.NUMERIC,
            JDBCType.DECIMAL,
            JDBCType.REAL,
            JDBCType.FLOAT,
            JDBCType.DOUBLE,
            JDBCType.BIT,
            JDBCType.BOOLEAN,
            JDBCType.CHAR,
            JDBCType.DATE,
            JDBCType.TIMESTAMP);

    /** For an id lookup or a derived query. */
    Binding ofProperty(RelationalPersistentProperty property, Class<?> argument) {
        Class<?> column = converter.getColumnType(property);
        return binding(customTarget(argument).orElse(column), column, converter.getTargetSqlType(property));
    }

    /** For a named parameter of a query that the user wrote. */
    Binding ofParameter(Class<?> argument) {
        Class<?> column = JdbcColumnTypes.INSTANCE.resolvePrimitiveType(argument);
        Class<?> usual = AggregateReference.class.isAssignableFrom(argument) ? Object.class : column;
        return binding(customTarget(argument).orElse(usual), argument, JdbcUtil.targetSqlTypeFor(column));
    }

    /** For a key that may or may not pass through the converter, which must then make no difference. */
    @Nullable
    Binding ofUnconverted(Class<?> argument) {
        if (argument.isEnum()
                || (argument != LocalDate.class && customTarget(argument).isPresent())) {
            throw new GuardException("whether its " + argument.getSimpleName() + " is converted cannot be told."
                    + " Pass the key as a plain :parameter, or a Collection, in a query without expressions.");
        }
        return null;
    }

    private Optional<Class<?>> customTarget(Class<?> argument) {
        if (AggregateReference.class.isAssignableFrom(argument)
                || !(converter instanceof AbstractRelationalConverter converting)) {
            return Optional.empty();
        }
        return converting
                .getConversions()
                .getCustomWriteTarget(argument)
                .map(target -> target == JdbcValue.class ? Object.class : target);
    }

    private Binding binding(Class<?> bound, Class<?> target, SQLType sqlType) {
        return new Binding(
                ClassUtils.resolvePrimitiveIfNecessary(bound),
                key -> plain(converter.writeJdbcValue(key, target, sqlType)));
    }

    /** Null if the driver would convert the value once more. */
    private static @Nullable Object plain(JdbcValue written) {
        Object value = written.getValue();
        SQLType type = written.getJdbcType();
        boolean coerced = value instanceof String
                ? type != null && PARSED.contains(type)
                : value instanceof Timestamp && JDBCType.DATE.equals(type);
        return coerced ? null : value;
    }
}
