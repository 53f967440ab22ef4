package io.github.bloomguard.spring.internal.jpa;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.springframework.util.ClassUtils;

/** How Hibernate binds a value that it compares with one column. */
record HibernateColumn(SelectableMapping selectable) {
    private static final List<Class<?>> INTEGERS = List.of(Byte.class, Short.class, Integer.class, Long.class);

    /** The types that Hibernate binds through a setter that changes nothing. */
    private static final Map<Class<?>, Set<Integer>> UNCHANGED = Map.of(
            String.class, Set.of(SqlTypes.VARCHAR),
            Long.class, Set.of(SqlTypes.BIGINT),
            Integer.class, Set.of(SqlTypes.INTEGER),
            Short.class, Set.of(SqlTypes.SMALLINT),
            BigDecimal.class, Set.of(SqlTypes.NUMERIC, SqlTypes.DECIMAL),
            UUID.class, Set.of(SqlTypes.UUID),
            LocalDate.class, Set.of(SqlTypes.DATE, SqlTypes.LOCAL_DATE),
            byte[].class, Set.of(SqlTypes.VARBINARY));

    /** Whether code or SQL of the application's stands between the value and the column. */
    boolean isCustom() {
        String read = selectable.getCustomReadExpression();
        String write = selectable.getCustomWriteExpression();
        // A plain column's read expression is its name behind a placeholder for the table's alias.
        boolean plainRead = read == null
                || read.matches("((\\$PlaceHolder\\$|\\{@})\\.)?" + Pattern.quote(selectable.getSelectionExpression()));
        return !plainRead
                || !(write == null || write.equals("?"))
                || type().getValueConverter() != null
                || type() instanceof CustomType<?>
                || !isHibernates(type().getJavaTypeDescriptor())
                || !isHibernates(type().getJdbcType());
    }

    /** Whether an argument of this class reaches the database as it is. */
    boolean bindsAsGiven(Class<?> argument) {
        Class<?> attribute = ClassUtils.resolvePrimitiveIfNecessary(
                type().getJavaTypeDescriptor().getJavaTypeClass());
        boolean widens = INTEGERS.contains(argument) && INTEGERS.indexOf(argument) <= INTEGERS.indexOf(attribute);
        return !isCustom()
                && (argument == attribute || widens)
                && UNCHANGED
                        .getOrDefault(attribute, Set.of())
                        .contains(type().getJdbcType().getDefaultSqlTypeCode());
    }

    private JdbcMapping type() {
        return selectable.getJdbcMapping();
    }

    private static boolean isHibernates(Object descriptor) {
        return descriptor.getClass().getName().startsWith("org.hibernate.");
    }
}
