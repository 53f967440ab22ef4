package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.DerivedQuery.Comparison;
import io.github.bloomguard.spring.mapping.Finder.Result;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.core.convert.DefaultDataAccessStrategy;
import org.springframework.data.jdbc.core.convert.DelegatingDataAccessStrategy;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.jdbc.repository.query.AbstractJdbcQuery;
import org.springframework.data.jdbc.repository.query.PartTreeJdbcQuery;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.jdbc.repository.support.SimpleJdbcRepository;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.jdbc.support.JdbcAccessor;

/** Reads Spring Data JDBC repositories, from the query that Spring Data chose for a method and not from its name. */
public final class SpringDataJdbcMapping implements Mapping, Ordered {
    @Override
    public @Nullable Finder finder(Object target, Method method) {
        if (method.isDefault()
                || !(target instanceof Advised proxy)
                || !(AopProxyUtils.getSingletonTarget(target) instanceof SimpleJdbcRepository<?, ?> base)) {
            return null;
        }
        Advice executor =
                RepositoryMethod.executorOf(proxy).orElseThrow(() -> unreadable("this version of Spring Data"));
        RepositoryInformation repository = (RepositoryInformation) Fields.read(executor, "repositoryInformation");
        RepositoryMethod signature = new RepositoryMethod(method, repository);
        Object chosen = ((Map<?, ?>) Fields.read(executor, "queries")).get(method);
        if (chosen instanceof AbstractJdbcQuery query) {
            if (query.getQueryMethod().isModifyingQuery()) {
                throw RepositoryMethod.writes();
            }
            return query instanceof PartTreeJdbcQuery ? derived(signature, query) : declared(signature, query);
        }
        if (chosen != null) {
            throw unreadable(chosen.getClass().getName());
        }
        if (!signature.isImplementedBy(SimpleJdbcRepository.class)) {
            return null;
        }
        signature.requireIdLookup();
        return byId(signature, strategyOf(base));
    }

    @Override
    public int getOrder() {
        return 0;
    }

    private static Finder byId(RepositoryMethod method, Object strategy) {
        JdbcConverter converter = (JdbcConverter) Fields.read(strategy, "converter");
        RelationalPersistentEntity<?> entity = converter
                .getMappingContext()
                .getRequiredPersistentEntity(method.repository().getDomainType());
        Dialect dialect = (Dialect) Fields.read(Fields.read(strategy, "sqlGeneratorSource"), "dialect");
        Comparison id = new Comparison(entity.getRequiredIdProperty().getName(), 0, method.keyType(0), false);
        return new Finder(
                dataSourceOf(strategy),
                new AggregateTable(entity, converter, dialect).conditionsOf(id),
                method.method().getName().equals("existsById") ? Result.EXISTS : Result.ROWS,
                false,
                arguments -> true);
    }

    private static Finder derived(RepositoryMethod method, AbstractJdbcQuery query) {
        AggregateTable table = new AggregateTable(
                query.getQueryMethod().getEntityInformation().getTableEntity(),
                (JdbcConverter) Fields.read(query, "converter"),
                (Dialect) Fields.read(query, "dialect"));
        DerivedQuery derived = DerivedQuery.of(method, query.getQueryMethod(), table);
        return new Finder(
                dataSourceOf(query), derived.conditions(), derived.result(), false, new KnownPaging(table.sortable()));
    }

    private static Finder declared(RepositoryMethod method, AbstractJdbcQuery query) {
        Query annotation = AnnotatedElementUtils.findMergedAnnotation(method.method(), Query.class);
        if (annotation != null
                && (annotation.resultSetExtractorClass() != ResultSetExtractor.class
                        || !annotation.resultSetExtractorRef().isEmpty())) {
            throw new GuardException(
                    "what its ResultSetExtractor makes of no rows cannot be known. Use a RowMapper instead.");
        }
        AggregateTable.requireFixed(
                query.getQueryMethod().getEntityInformation().getTableEntity());
        String text = (String) Fields.read(query, "query");
        Result result = switch (QueryShape.of(text)) {
            case ROWS, GROUPS -> method.rows();
            case EXISTS -> Result.EXISTS;
            case COUNT -> Result.COUNT;
            case UNKNOWN -> Result.UNKNOWN;
        };
        // A mapper of the user's could make anything of the row that holds 0 or false.
        boolean mapsRows = annotation != null
                && (annotation.rowMapperClass() != RowMapper.class
                        || !annotation.rowMapperRef().isEmpty());
        ConvertedValues values = new ConvertedValues((JdbcConverter) Fields.read(query, "converter"));
        boolean evaluates = text.contains("#{") || text.contains("${");
        return new Finder(
                dataSourceOf(query),
                List.of(),
                mapsRows && result != method.rows() ? Result.UNKNOWN : result,
                false,
                new KnownPaging(Set.of()),
                text,
                (columns, part, parameter, argument) -> evaluates
                                || parameter < 0
                                || method.method()
                                        .getParameterTypes()[parameter]
                                        .isArray()
                        ? values.ofUnconverted(argument)
                        : values.ofParameter(argument));
    }

    private static Object strategyOf(SimpleJdbcRepository<?, ?> base) {
        Object template = Fields.read(base, "entityOperations");
        if (template.getClass() != JdbcAggregateTemplate.class) {
            throw unreadable(template.getClass().getName());
        }
        Object strategy = Fields.read(template, "accessStrategy");
        while (strategy instanceof DelegatingDataAccessStrategy
                && strategy.getClass().getPackageName().equals(DefaultDataAccessStrategy.class.getPackageName())) {
            strategy = Fields.read(strategy, "delegate");
        }
        if (strategy.getClass() != DefaultDataAccessStrategy.class) {
            throw unreadable(strategy.getClass().getName());
        }
        return strategy;
    }

    private static DataSource dataSourceOf(Object reader) {
        Object jdbc = ((NamedParameterJdbcOperations) Fields.read(reader, "operations")).getJdbcOperations();
        DataSource dataSource = jdbc instanceof JdbcAccessor template ? template.getDataSource() : null;
        if (dataSource == null) {
            throw unreadable(jdbc.getClass().getName());
        }
        return dataSource;
    }

    private static GuardException unreadable(String what) {
        return new GuardException("it runs through " + what + ", whose SQL cannot be known."
                + " Annotate a method of your own that calls this one, with table and column.");
    }
}
