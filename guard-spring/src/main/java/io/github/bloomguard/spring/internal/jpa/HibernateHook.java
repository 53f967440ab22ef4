package io.github.bloomguard.spring.internal.jpa;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.spring.internal.plan.LooseNames;
import io.github.bloomguard.spring.internal.plan.Problems;
import io.github.bloomguard.spring.internal.pool.DataSources;
import io.github.bloomguard.spring.internal.writes.ApplicationHooks;
import io.github.bloomguard.spring.internal.writes.WriteHook;
import jakarta.persistence.EntityManagerFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hibernate.engine.jdbc.mutation.internal.MutationExecutorServiceInitiator;
import org.hibernate.engine.jdbc.mutation.spi.MutationExecutorService;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.SelectableConsumer;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.util.StringUtils;

/** Gives each persistence unit a {@link ReportingExecutors}, and checks at start-up that it took. */
public final class HibernateHook implements WriteHook, BeanPostProcessor {
    /** Some dialects cast a parameter to its column's type. */
    private static final Pattern PLAIN = Pattern.compile("\\?|cast\\(\\? as \\w+\\)");

    private final ListableBeanFactory beans;
    private final ApplicationHooks hooks;

    public HibernateHook(ListableBeanFactory beans, ApplicationHooks hooks) {
        this.beans = beans;
        this.hooks = hooks;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            factory.getJpaPropertyMap()
                    .putIfAbsent(MutationExecutorServiceInitiator.EXECUTOR_KEY, new ReportingExecutors(hooks));
        }
        return bean;
    }

    @Override
    public void prepare(Map<ApplicationFeed, GuardedDatabase> feeds, DataSources dataSources, Problems problems) {
        for (SessionFactoryImplementor factory : factories()) {
            boolean hooked = factory.getServiceRegistry().getService(MutationExecutorService.class)
                            instanceof ReportingExecutors executors
                    && executors.reportsTo(hooks);
            for (ApplicationFeed feed : feeds.keySet()) {
                if (!hooked && !namesOf(factory, feed.key()).isEmpty()) {
                    throw new GuardException(
                            "Hibernate's writes to " + feed.key().tableName() + " cannot be seen."
                                    + " Build its EntityManagerFactory with a LocalContainerEntityManagerFactoryBean in this"
                                    + " context and without " + MutationExecutorServiceInitiator.EXECUTOR_KEY
                                    + ", or use database hooks.");
                }
                SelectableConsumer plain = (index, column) -> requirePlain(column, feed.key());
                factory.getMappingMetamodel().forEachEntityDescriptor(entity -> {
                    entity.getIdentifierMapping().forEachSelectable(plain);
                    entity.forEachAttributeMapping(attribute -> {
                        if (attribute instanceof BasicValuedModelPart
                                || attribute instanceof EmbeddableValuedModelPart) {
                            attribute.forEachSelectable(plain);
                        }
                    });
                });
                factory.getMappingMetamodel().forEachCollectionDescriptor(collection -> {
                    if (!collection.isOneToMany() && !collection.isManyToMany()) {
                        collection.getAttributeMapping().getElementDescriptor().forEachSelectable(plain);
                    }
                });
            }
        }
    }

    private static void requirePlain(SelectableMapping column, TableKey key) {
        String write = column.getCustomWriteExpression();
        if (write != null
                && !column.isFormula()
                && !PLAIN.matcher(write).matches()
                && LooseNames.mayName(column.getContainingTableExpression(), key.table())
                && key.columns().stream().anyMatch(name -> LooseNames.mayName(column.getSelectionExpression(), name))) {
            throw new GuardException("Hibernate writes " + key + " as " + write + " (see its @ColumnTransformer)"
                    + ", so the application cannot report its keys. Use database hooks for this guard.");
        }
    }

    @Override
    public Set<String> namesOf(ApplicationFeed feed) {
        Set<String> names = new HashSet<>();
        factories().forEach(factory -> names.addAll(namesOf(factory, feed.key())));
        return names;
    }

    private static Set<String> namesOf(SessionFactoryImplementor factory, TableKey key) {
        Set<String> names = new HashSet<>();
        Predicate<String[]> includes =
                tables -> Stream.of(tables).anyMatch(table -> LooseNames.mayName(table, key.table()));
        factory.getMappingMetamodel().forEachEntityDescriptor(entity -> {
            if (includes.test(entity.getPropertySpaces())) {
                names.add(entity.getEntityName());
                names.add(StringUtils.unqualify(entity.getEntityName().replace('$', '.')));
            }
        });
        factory.getMappingMetamodel().forEachCollectionDescriptor(collection -> {
            if (includes.test(collection.getCollectionSpaces())) {
                names.add(collection.getRole());
            }
        });
        return names;
    }

    private List<SessionFactoryImplementor> factories() {
        return beans.getBeanProvider(EntityManagerFactory.class).stream()
                .map(factory -> factory.unwrap(SessionFactoryImplementor.class))
                .toList();
    }
}
