package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.table.KeyColumns;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.metamodel.BasicType;
import jakarta.persistence.metamodel.ManagedType;
import jakarta.persistence.metamodel.SingularAttribute;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/** What one Hibernate factory maps, and where. */
final class HibernateModel {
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

    HibernatePaths paths(Class<?> entity) {
        return new HibernatePaths(sessions, entity);
    }

    HibernateQueries queries() {
        requireOneTenant();
        return new HibernateQueries(sessions);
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

    /** Tells whether every entity among a call's arguments has an id. Hibernate rejects one that has none. */
    Predicate<@Nullable Object[]> savedEntities(Method method) {
        int[] entities = IntStream.range(0, method.getParameterCount())
                .filter(index -> method.getParameterTypes()[index].isAnnotationPresent(Entity.class))
                .toArray();
        return arguments -> {
            for (int index : entities) {
                if (arguments[index] != null && !hasId(arguments[index])) {
                    return false;
                }
            }
            return true;
        };
    }

    private boolean hasId(Object entity) {
        try {
            return factory.getPersistenceUnitUtil().getIdentifier(entity) != null;
        } catch (RuntimeException unmapped) {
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

    /** Errs towards a match, which can only cause a refusal. */
    static boolean mayName(String expression, String name) {
        String bare = expression.replace("\"", "").toLowerCase(Locale.ROOT);
        String wanted = name.replace("\"", "").toLowerCase(Locale.ROOT);
        return bare.equals(wanted) || bare.endsWith("." + wanted);
    }
}
