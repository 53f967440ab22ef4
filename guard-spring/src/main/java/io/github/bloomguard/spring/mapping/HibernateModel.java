package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.spring.mapping.Finder.Condition;
import io.github.bloomguard.spring.mapping.Finder.Equality;
import io.github.bloomguard.spring.mapping.Finder.Unusable;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.metamodel.BasicType;
import jakarta.persistence.metamodel.ManagedType;
import jakarta.persistence.metamodel.SingularAttribute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.SingleTableEntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/** Finds the column behind an entity's attribute, provided that Hibernate sends the attribute's values as they are. */
final class HibernateModel {
    private static final List<Class<?>> INTEGERS = List.of(Byte.class, Short.class, Integer.class, Long.class);
    private static final Set<String> CUSTOM_LOADERS = Set.of("SQLSelect", "HQLSelect", "Loader");
    private static final Pattern SCHEMA_AND_TABLE = Pattern.compile("(\"[^\"]+\"|[^.\"]+)\\.(\"[^\"]+\"|[^.\"]+)$");

    private final EntityManagerFactory factory;
    private final SessionFactoryImplementor sessions;

    HibernateModel(EntityManagerFactory factory) {
        this.factory = factory;
        this.sessions = factory.unwrap(SessionFactoryImplementor.class);
    }

    DataSource dataSource() {
        requireOneTenant();
        DataSource dataSource = factory instanceof EntityManagerFactoryInfo info ? info.getDataSource() : null;
        if (dataSource == null) {
            throw new GuardException("its EntityManagerFactory was not given a DataSource by Spring."
                    + " Build it with LocalContainerEntityManagerFactoryBean and set one.");
        }
        return dataSource;
    }

    Condition id(Class<?> entity, Class<?> argument) {
        if (Arrays.stream(entity.getAnnotations())
                .anyMatch(annotation ->
                        CUSTOM_LOADERS.contains(annotation.annotationType().getSimpleName()))) {
            return new Unusable(
                    entity.getSimpleName() + " is loaded by a query of its own. Guard a derived query instead.");
        }
        EntityPersister persister = sessions.getMappingMetamodel().getEntityDescriptor(entity);
        return condition(persister, persister.getIdentifierMapping(), "the id", 0, argument, false);
    }

    Condition attribute(Class<?> entity, DerivedQuery.Comparison comparison) {
        String path = comparison.path();
        EntityPersister persister = sessions.getMappingMetamodel().getEntityDescriptor(entity);
        List<String> names = List.of(path.split("\\.", -1));
        ModelPart part = persister.findSubPart(names.get(0), null);
        for (String name : names.subList(1, names.size())) {
            part = part instanceof EmbeddableValuedModelPart embedded ? embedded.findSubPart(name, null) : null;
        }
        return condition(
                persister,
                part,
                "'" + path + "'",
                comparison.parameter(),
                comparison.argument(),
                comparison.ignoresCase());
    }

    /** A query that the user wrote may go through any entity, so none may transform or spread these columns. */
    void requirePlain(KeyColumns columns) {
        requireOneTenant();
        sessions.getMappingMetamodel().forEachEntityDescriptor(persister -> {
            if (persister instanceof UnionSubclassEntityPersister
                    && persister.hasSubclasses()
                    && mayName(persister.getMappedTableDetails().getTableName(), columns.table())) {
                throw new GuardException(spread(persister));
            }
            List<SelectableMapping> mapped = new ArrayList<>();
            persister.getIdentifierMapping().forEachSelectable((index, column) -> mapped.add(column));
            persister.forEachAttributeMapping(attribute -> {
                if (attribute instanceof BasicValuedModelPart || attribute instanceof EmbeddableValuedModelPart) {
                    attribute.forEachSelectable((index, column) -> mapped.add(column));
                }
            });
            for (SelectableMapping column : mapped) {
                if (!column.isFormula()
                        && mayName(column.getContainingTableExpression(), columns.table())
                        && columns.columns().stream().anyMatch(name -> mayName(column.getSelectionExpression(), name))
                        && isTransformed(column)) {
                    throw new GuardException(
                            transformed(column.getSelectionExpression() + " of " + persister.getEntityName()));
                }
            }
        });
    }

    void requireNoNamesake(KeyColumns columns, JdbcGuards database) {
        Set<String> tables = new TreeSet<>();
        sessions.getMappingMetamodel()
                .forEachEntityDescriptor(entity -> tables.addAll(List.of(entity.getPropertySpaces())));
        sessions.getMappingMetamodel()
                .forEachCollectionDescriptor(collection -> tables.addAll(List.of(collection.getCollectionSpaces())));
        for (String table : tables) {
            Matcher qualified = SCHEMA_AND_TABLE.matcher(table);
            if (mayName(table, columns.table()) && qualified.find() && !isSame(qualified.group(), columns, database)) {
                throw new GuardException("on the connection its table is " + columns.schema() + "." + columns.table()
                        + ", but an entity maps " + table + ". Say which it reads: give table as schema.table.");
            }
        }
    }

    private static boolean isSame(String table, KeyColumns columns, JdbcGuards database) {
        try {
            List<String> quoted = columns.columns().stream()
                    .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                    .toList();
            return database.resolve(table, quoted).equals(columns);
        } catch (GuardException lacksTheColumns) {
            return false;
        }
    }

    String nameOf(Class<?> entity) {
        return factory.getMetamodel().entity(entity).getName();
    }

    /** The paths of an entity's basic attributes, and of those one embeddable or association away. */
    Set<String> sortable(Class<?> entity) {
        Set<String> paths = new HashSet<>();
        for (SingularAttribute<?, ?> attribute :
                factory.getMetamodel().entity(entity).getSingularAttributes()) {
            if (attribute.getType() instanceof ManagedType<?> nested) {
                nested.getSingularAttributes().stream()
                        .filter(inner -> inner.getType() instanceof BasicType<?>)
                        .forEach(inner -> paths.add(attribute.getName() + "." + inner.getName()));
            } else {
                paths.add(attribute.getName());
            }
        }
        return paths;
    }

    private void requireOneTenant() {
        if (sessions.getSessionFactoryOptions().isMultiTenancyEnabled()) {
            throw new GuardException("Hibernate's multi-tenancy picks a database or schema for each session,"
                    + " so one filter cannot speak for it. Remove the annotation.");
        }
    }

    private static Condition condition(
            EntityPersister persister,
            @Nullable ModelPart part,
            String name,
            int parameter,
            Class<?> argument,
            boolean ignoresCase) {
        if (!(persister instanceof SingleTableEntityPersister)) {
            return new Unusable(spread(persister));
        }
        if (!(part instanceof BasicValuedModelPart column) || column.isFormula()) {
            return new Unusable(name + " is an association, a composite or a formula, not a column."
                    + " Look rows up by basic attributes, or use @Query with table and column.");
        }
        if (isTransformed(column)) {
            return new Unusable(transformed(name));
        }
        Class<?> attribute = column.getJdbcMapping().getJavaTypeDescriptor().getJavaTypeClass();
        boolean widens = INTEGERS.contains(argument) && INTEGERS.indexOf(argument) <= INTEGERS.indexOf(attribute);
        if (argument != attribute && !widens) {
            return new Unusable("Hibernate converts the " + argument.getSimpleName() + " argument before it compares "
                    + name + ". Declare the parameter as " + attribute.getSimpleName() + ".");
        }
        return new Equality(
                column.getContainingTableExpression(), column.getSelectionExpression(), parameter, null, ignoresCase);
    }

    private static boolean isTransformed(SelectableMapping column) {
        String read = column.getCustomReadExpression();
        String write = column.getCustomWriteExpression();
        // A plain column's read expression is its name behind a placeholder for the table's alias.
        boolean plainRead = read == null
                || read.matches("((\\$PlaceHolder\\$|\\{@})\\.)?" + Pattern.quote(column.getSelectionExpression()));
        boolean plainWrite = write == null || write.equals("?");
        return !plainRead || !plainWrite || isConverted(column.getJdbcMapping());
    }

    private static boolean isConverted(JdbcMapping type) {
        Class<?> java = type.getJavaTypeDescriptor().getJavaTypeClass();
        int sql = type.getJdbcType().getDefaultSqlTypeCode();
        return type.getValueConverter() != null
                || type instanceof CustomType<?>
                || java.isEnum()
                || !isHibernates(type.getJavaTypeDescriptor())
                || !isHibernates(type.getJdbcType())
                || (java == String.class && !SqlTypes.isCharacterOrClobType(sql))
                || (java == UUID.class && sql != SqlTypes.UUID)
                || (INTEGERS.contains(java) && !SqlTypes.isNumericType(sql));
    }

    private static boolean isHibernates(Object descriptor) {
        return descriptor.getClass().getName().startsWith("org.hibernate.");
    }

    /** Errs towards a match, which can only cause a refusal. */
    private static boolean mayName(String expression, String name) {
        String bare = expression.replace("\"", "").toLowerCase(Locale.ROOT);
        String wanted = name.replace("\"", "").toLowerCase(Locale.ROOT);
        return bare.equals(wanted) || bare.endsWith("." + wanted);
    }

    private static String spread(EntityPersister persister) {
        return persister.getEntityName() + " is in a hierarchy that spreads over several tables."
                + " Use SINGLE_TABLE inheritance, or remove the annotation.";
    }

    private static String transformed(String name) {
        return name + " is not stored as it is given (an enum, a converter, a custom type or @ColumnTransformer),"
                + " which is not supported. Guard another column, or remove the annotation.";
    }
}
