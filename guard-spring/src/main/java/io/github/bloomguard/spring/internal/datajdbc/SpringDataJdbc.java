package io.github.bloomguard.spring.internal.datajdbc;

import io.github.bloomguard.spring.internal.data.PrivateFields;
import io.github.bloomguard.spring.internal.data.RepositoryMethod;
import io.github.bloomguard.spring.internal.data.RepositoryQueries;
import io.github.bloomguard.spring.internal.plan.Declaration;
import io.github.bloomguard.spring.internal.plan.Framework;
import io.github.bloomguard.spring.internal.plan.Key;
import io.github.bloomguard.spring.internal.plan.QueryDescription;
import java.util.Objects;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.core.convert.DefaultDataAccessStrategy;
import org.springframework.data.jdbc.core.convert.DelegatingDataAccessStrategy;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.jdbc.repository.query.PartTreeJdbcQuery;
import org.springframework.data.jdbc.repository.support.SimpleJdbcRepository;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.jdbc.support.JdbcAccessor;

/** Describes the methods of Spring Data JDBC repositories. */
public final class SpringDataJdbc implements Framework {
    private final ObjectProvider<JdbcConverter> converters;

    public SpringDataJdbc(ListableBeanFactory beans) {
        this.converters = beans.getBeanProvider(JdbcConverter.class);
    }

    @Override
    public @Nullable QueryDescription describe(String beanName, Object target, Declaration declaration) {
        if (!(target instanceof Advised proxy)
                || !(AopProxyUtils.getSingletonTarget(target) instanceof SimpleJdbcRepository<?, ?> base)) {
            return null;
        }
        RepositoryMethod method = RepositoryMethod.of(proxy, declaration);
        // Both a query and the stock strategy know the converter, the dialect and the data source.
        Object reader = method.query() instanceof PartTreeJdbcQuery query ? query : stockStrategyOf(base);
        if (reader == null) {
            return null;
        }
        JdbcConverter converter = (JdbcConverter) PrivateFields.read(reader, "converter");
        Object generator = reader == method.query() ? reader : PrivateFields.read(reader, "sqlGeneratorSource");
        Object jdbc = ((NamedParameterJdbcOperations) PrivateFields.read(reader, "operations")).getJdbcOperations();
        return RepositoryQueries.describe(
                method,
                method.query() instanceof PartTreeJdbcQuery,
                SimpleJdbcRepository.class,
                new AggregateTable(
                        converter
                                .getMappingContext()
                                .getRequiredPersistentEntity(method.repository().getDomainType()),
                        converter,
                        ((Dialect) PrivateFields.read(generator, "dialect")).getIdentifierProcessing()),
                jdbc instanceof JdbcAccessor template ? template.getDataSource() : null);
    }

    @Override
    public @Nullable String obstacle(Predicate<@Nullable DataSource> reaches, @Nullable Key key) {
        boolean converted = key != null
                && converters.stream()
                        .anyMatch(converter -> key.parts().stream()
                                .anyMatch(part -> AggregateTable.converts(converter, part.keyType())));
        return converted ? "Spring Data JDBC has a writing converter for the type of its key" : null;
    }

    /** Null if the repository reads through a template or a strategy of the user's, or through MyBatis. */
    private static @Nullable Object stockStrategyOf(SimpleJdbcRepository<?, ?> base) {
        Object template = PrivateFields.read(base, "entityOperations");
        if (template.getClass() != JdbcAggregateTemplate.class) {
            return null;
        }
        Object strategy = PrivateFields.read(template, "accessStrategy");
        // Application hooks put a proxy around the strategy.
        strategy = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(strategy), strategy);
        while (strategy instanceof DelegatingDataAccessStrategy
                && strategy.getClass().getPackageName().equals(DefaultDataAccessStrategy.class.getPackageName())) {
            strategy = PrivateFields.read(strategy, "delegate");
        }
        return strategy.getClass() == DefaultDataAccessStrategy.class ? strategy : null;
    }
}
