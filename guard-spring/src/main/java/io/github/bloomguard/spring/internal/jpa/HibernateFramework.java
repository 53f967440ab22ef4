package io.github.bloomguard.spring.internal.jpa;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.spring.internal.plan.Framework;
import io.github.bloomguard.spring.internal.plan.Key;
import io.github.bloomguard.spring.internal.plan.LooseNames;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.metamodel.mapping.SelectableConsumer;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.EntityManagerHolder;

/**
 * Tells the aspect which Hibernate settings keep it from answering any method, and whether a session has changes that
 * are not flushed yet.
 */
public final class HibernateFramework implements Framework {
    private final ObjectProvider<EntityManagerFactory> factories;

    public HibernateFramework(ListableBeanFactory beans) {
        this.factories = beans.getBeanProvider(EntityManagerFactory.class);
    }

    static @Nullable DataSource dataSourceOf(EntityManagerFactory factory) {
        return factory instanceof EntityManagerFactoryInfo info ? info.getDataSource() : null;
    }

    @Override
    public @Nullable String obstacle(Predicate<@Nullable DataSource> reaches, @Nullable Key key) {
        for (EntityManagerFactory factory : factories) {
            if (reaches.test(dataSourceOf(factory))) {
                SessionFactoryImplementor sessions = factory.unwrap(SessionFactoryImplementor.class);
                String hook = hookOf(sessions.getSessionFactoryOptions());
                if (hook != null) {
                    return "Hibernate has " + hook + ", which may change its statements from call to call";
                }
                if (key != null && converts(sessions, key.columns())) {
                    return "an entity has a converter or a custom type for its key";
                }
            }
        }
        return null;
    }

    private static @Nullable String hookOf(SessionFactoryOptions options) {
        if (isApplications(options.getStatementInspector())) {
            return "a statement inspector";
        }
        if (isApplications(options.getInterceptor()) || options.getStatelessInterceptorImplementorSupplier() != null) {
            return "an interceptor";
        }
        return options.isMultiTenancyEnabled() || options.getCurrentTenantIdentifierResolver() != null
                ? "a tenant resolver"
                : null;
    }

    private static boolean isApplications(@Nullable Object hook) {
        return hook != null && !hook.getClass().getName().startsWith("org.hibernate.");
    }

    /** A query that the user wrote may go through any entity, so all are consulted. */
    private static boolean converts(SessionFactoryImplementor sessions, TableKey key) {
        List<SelectableMapping> columns = new ArrayList<>();
        SelectableConsumer collect = (index, column) -> columns.add(column);
        sessions.getMappingMetamodel().forEachEntityDescriptor(entity -> {
            entity.getIdentifierMapping().forEachSelectable(collect);
            entity.forEachAttributeMapping(attribute -> {
                if (!attribute.isPluralAttributeMapping()) {
                    attribute.forEachSelectable(collect);
                }
            });
        });
        sessions.getMappingMetamodel().forEachCollectionDescriptor(collection -> {
            if (!collection.isOneToMany() && !collection.isManyToMany()) {
                collection.getAttributeMapping().getElementDescriptor().forEachSelectable(collect);
            }
        });
        return columns.stream()
                .filter(column -> !column.isFormula())
                .filter(column -> LooseNames.mayName(column.getContainingTableExpression(), key.table()))
                .filter(column -> key.columns().stream()
                        .anyMatch(name -> LooseNames.mayName(column.getSelectionExpression(), name)))
                .anyMatch(column -> new HibernateColumn(column).isCustom());
    }

    @Override
    public @Nullable BoundSession inspect(Object key, Object resource) {
        if (!(resource instanceof EntityManagerHolder holder)) {
            return null;
        }
        SessionImplementor session = holder.getEntityManager().unwrap(SessionImplementor.class);
        // Any managed entity may have a changed key. Session.isDirty() could tell, but runs cascades and callbacks.
        if (session.getStatistics().getEntityCount() > 0) {
            return BoundSession.HOLDS_WORK;
        }
        return session.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected()
                ? BoundSession.CONNECTED
                : BoundSession.IDLE;
    }

    @Override
    public void awaitSchema() {
        // Any call on a factory that is lazy, or starting in the background, waits for it.
        factories.forEach(EntityManagerFactory::getMetamodel);
    }
}
