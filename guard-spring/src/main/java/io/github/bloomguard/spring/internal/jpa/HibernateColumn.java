package io.github.bloomguard.spring.mapping;

import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.ValueBinder;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.JavaType;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** What Hibernate sends to the database when it compares one column with a value. */
record HibernateColumn(SelectableMapping selectable, WrapperOptions options) {
    private static final List<Class<?>> INTEGERS = List.of(Byte.class, Short.class, Integer.class, Long.class);
    private static final Map<Class<?>, Integer> UNCHANGED = Map.of(
            String.class, SqlTypes.VARCHAR,
            Long.class, SqlTypes.BIGINT,
            Integer.class, SqlTypes.INTEGER,
            UUID.class, SqlTypes.UUID);

    /** The class of the entity's attribute. */
    Class<?> javaType() {
        return ClassUtils.resolvePrimitiveIfNecessary(
                type().getJavaTypeDescriptor().getJavaTypeClass());
    }

    boolean hasConverter() {
        return type().getValueConverter() != null;
    }

    /** Whether SQL or a type of the application's stands between the value and the column, so that it cannot be known. */
    boolean isOpaque() {
        String read = selectable.getCustomReadExpression();
        String write = selectable.getCustomWriteExpression();
        // A plain column's read expression is its name behind a placeholder for the table's alias.
        boolean plainRead = read == null
                || read.matches("((\\$PlaceHolder\\$|\\{@})\\.)?" + Pattern.quote(selectable.getSelectionExpression()));
        boolean plainWrite = write == null || write.equals("?");
        return !plainRead
                || !plainWrite
                || type() instanceof CustomType<?>
                || !isHibernates(type().getJavaTypeDescriptor())
                || !isHibernates(type().getJdbcJavaType())
                || !isHibernates(type().getJdbcType());
    }

    /** Whether the column holds another value than the attribute does. */
    boolean isConverted() {
        return hasConverter()
                || javaType().isEnum()
                || (javaType() == String.class && !SqlTypes.isCharacterOrClobType(sqlType()))
                || (javaType() == UUID.class && sqlType() != SqlTypes.UUID)
                || (INTEGERS.contains(javaType()) && !SqlTypes.isNumericType(sqlType()));
    }

    /** Whether Hibernate binds an argument of this class as it would the attribute. */
    boolean takes(Class<?> argument) {
        return argument == javaType()
                || (!hasConverter()
                        && INTEGERS.contains(argument)
                        && INTEGERS.indexOf(argument) <= INTEGERS.indexOf(javaType()));
    }

    /** The class that stands for what is bound, or null if no guard takes such values. */
    @Nullable
    Class<?> boundType() {
        int sql = sqlType();
        if (SqlTypes.isCharacterOrClobType(sql)
                || sql == SqlTypes.ENUM
                || sql == SqlTypes.NAMED_ENUM
                || sql == SqlTypes.NAMED_ORDINAL_ENUM) {
            return String.class;
        }
        if (SqlTypes.isIntegral(sql) || SqlTypes.isNumericOrDecimal(sql)) {
            return BigDecimal.class;
        }
        return switch (sql) {
            case SqlTypes.UUID -> UUID.class;
            case SqlTypes.BINARY, SqlTypes.VARBINARY, SqlTypes.LONGVARBINARY, SqlTypes.LONG32VARBINARY -> byte[].class;
            case SqlTypes.DATE, SqlTypes.LOCAL_DATE -> LocalDate.class;
            case SqlTypes.BOOLEAN, SqlTypes.BIT -> Boolean.class;
            default -> null;
        };
    }

    /** Null where the value is bound as it is. The column must not be opaque, and must have a bound type. */
    @Nullable
    Binding binding() {
        if (!hasConverter() && Objects.equals(UNCHANGED.get(javaType()), sqlType())) {
            return null;
        }
        Class<?> bound = Objects.requireNonNull(boundType());
        if (!hasConverter()) {
            return new Binding(bound, value -> bound(javaType().isInstance(value) ? value : widened(value)));
        }
        // Hibernate calls the converter again, and one that has disagreed with itself may then give anything.
        AtomicBoolean erratic = new AtomicBoolean();
        return new Binding(
                bound,
                value -> {
                    if (erratic.get()) {
                        return null;
                    }
                    Object first = type().convertToRelationalValue(value);
                    if (!Objects.deepEquals(first, type().convertToRelationalValue(value))) {
                        erratic.set(true);
                        return null;
                    }
                    return first == null ? null : bound(first);
                },
                true);
    }

    private Object widened(Object value) {
        JavaType<?> attribute = type().getJavaTypeDescriptor();
        return attribute.wrap(value, options);
    }

    /** Lets Hibernate's own binder set the value on a statement that only records it. */
    @SuppressWarnings("unchecked")
    private @Nullable Object bound(Object relational) {
        @Nullable Object[] recorded = new Object[1];
        PreparedStatement statement = (PreparedStatement) Proxy.newProxyInstance(
                HibernateColumn.class.getClassLoader(),
                new Class<?>[] {PreparedStatement.class},
                (proxy, method, arguments) -> {
                    if (!method.getName().startsWith("set")
                            || method.getName().equals("setNull")
                            || arguments[arguments.length - 1] instanceof Calendar) {
                        throw new UnsupportedOperationException(method.getName());
                    }
                    recorded[0] = arguments[1];
                    return null;
                });
        try {
            ((ValueBinder<Object>) type().getJdbcValueBinder()).bind(statement, relational, 1, options);
            return recorded[0];
        } catch (SQLException unbindable) {
            return null;
        }
    }

    int sqlType() {
        return type().getJdbcType().getDefaultSqlTypeCode();
    }

    private JdbcMapping type() {
        return selectable.getJdbcMapping();
    }

    private static boolean isHibernates(Object descriptor) {
        return descriptor.getClass().getName().startsWith("org.hibernate.");
    }

    static String opaque(String name) {
        return name + " has a custom type or @ColumnTransformer, so what is compared cannot be known."
                + " Guard another column, or remove the annotation.";
    }
}
