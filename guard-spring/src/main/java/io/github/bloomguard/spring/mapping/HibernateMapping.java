package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.spring.source.Pool;
import io.github.bloomguard.spring.source.Sessions;
import jakarta.persistence.EntityManagerFactory;
import java.lang.reflect.Method;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.resource.jdbc.spi.LogicalConnectionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.EntityManagerHolder;

/** What Hibernate means for any guarded method, with or without Spring Data: its columns, its schema, its sessions. */
public final class HibernateMapping implements Mapping, Sessions {
    private final ObjectProvider<EntityManagerFactory> factories;

    public HibernateMapping(ListableBeanFactory beans) {
        this.factories = beans.getBeanProvider(EntityManagerFactory.class);
    }

    @Override
    public @Nullable Finder finder(Object target, Method method) {
        return null;
    }

    @Override
    public void requirePlain(KeyColumns columns) {
        for (EntityManagerFactory factory : factories) {
            HibernateQueries queries = new HibernateModel(factory).queries();
            for (int part = 0; part < columns.columns().size(); part++) {
                queries.bindingOf(columns, part, Object.class, attribute -> false);
            }
        }
    }

    @Override
    public void requireNoNamesake(KeyColumns columns, Pool pool, JdbcGuards database) {
        for (EntityManagerFactory factory : factories) {
            DataSource dataSource = factory instanceof EntityManagerFactoryInfo info ? info.getDataSource() : null;
            if (dataSource == null || Pool.under(dataSource).equals(pool)) {
                new HibernateModel(factory).requireNoNamesake(columns, database);
            }
        }
    }

    @Override
    public void awaitSchema() {
        // Any call on a factory that is lazy, or starting in the background, waits for it.
        factories.forEach(EntityManagerFactory::getMetamodel);
    }

    @Override
    public @Nullable Session inspect(Object key, Object resource) {
        if (!(key instanceof EntityManagerFactoryInfo factory) || !(resource instanceof EntityManagerHolder holder)) {
            return null;
        }
        DataSource dataSource = factory.getDataSource();
        if (dataSource == null) {
            return null;
        }
        SessionImplementor session = holder.getEntityManager().unwrap(SessionImplementor.class);
        // Any managed entity may have a changed key. Session.isDirty() could tell, but runs cascades and callbacks.
        if (session.getStatistics().getEntityCount() > 0) {
            return new Session(dataSource, true, null);
        }
        LogicalConnectionImplementor held = session.getJdbcCoordinator().getLogicalConnection();
        return new Session(dataSource, false, held.isPhysicallyConnected() ? held.getPhysicalConnection() : null);
    }
}
