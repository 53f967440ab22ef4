package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class DataSourceTest {

    private static AnnotationConfigApplicationContext wrapped(Function<HikariDataSource, DataSource> wrap) {
        return Apps.small(context -> {
            context.registerBean("pool", HikariDataSource.class, Apps::itemDatabase);
            context.registerBean(
                    "dataSource", DataSource.class, () -> wrap.apply(context.getBean("pool", HikariDataSource.class)));
            context.registerBean(Items.class, () -> new Items(context.getBean("dataSource", DataSource.class)));
        });
    }

    private static boolean goesThroughIn(DataSource transactional, int isolation, Items items) {
        TransactionTemplate transaction = new TransactionTemplate(new DataSourceTransactionManager(transactional));
        transaction.setIsolationLevel(isolation);
        return transaction.execute(status -> Items.goesThrough(items));
    }

    static Stream<Function<HikariDataSource, DataSource>> wrappers() {
        return Stream.of(
                DelegatingDataSource::new,
                LazyConnectionDataSourceProxy::new,
                pool -> new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(pool)));
    }

    @ParameterizedTest
    @MethodSource("wrappers")
    void seesTheIsolationThroughSpringsWrappers(Function<HikariDataSource, DataSource> wrap) {
        try (var app = wrapped(wrap)) {
            Items items = app.getBean(Items.class);
            DataSource dataSource = app.getBean("dataSource", DataSource.class);
            assertThat(Items.goesThrough(items)).isFalse();
            assertThat(goesThroughIn(dataSource, TransactionDefinition.ISOLATION_DEFAULT, items))
                    .isFalse();
            assertThat(goesThroughIn(dataSource, TransactionDefinition.ISOLATION_SERIALIZABLE, items))
                    .isTrue();
        }
    }

    @Test
    void seesAnIsolationThatSpringDidNotSet() {
        try (var app = Apps.items(Items.class)) {
            DataSource dataSource = app.getBean(DataSource.class);
            new TransactionTemplate(new DataSourceTransactionManager(dataSource)).executeWithoutResult(status -> {
                new JdbcTemplate(dataSource)
                        .execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                assertThat(Items.goesThrough(app.getBean(Items.class))).isTrue();
            });
        }
    }

    @Test
    void aTransactionWhoseConnectionCannotBeSeenGoesThrough() {
        try (var app = Apps.items(Items.class);
                var other = Apps.itemDatabase()) {
            assertThat(goesThroughIn(other, TransactionDefinition.ISOLATION_DEFAULT, app.getBean(Items.class)))
                    .isTrue();
        }
    }

    @Test
    void aBoundSessionOfAnUnknownKindGoesThrough() {
        try (var app = Apps.items(Items.class)) {
            TransactionSynchronizationManager.bindResource("batch", new Object());
            try {
                assertThat(Items.goesThrough(app.getBean(Items.class))).isTrue();
            } finally {
                TransactionSynchronizationManager.unbindResource("batch");
            }
        }
    }

    @Test
    void aWrapperThatSwitchesSchemaFindsTheOtherSchemasRows() {
        AtomicBoolean switched = new AtomicBoolean();
        try (var app = wrapped(pool -> new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                connection.setSchema(switched.get() ? "TENANT" : "PUBLIC");
                return connection;
            }
        })) {
            new JdbcTemplate(app.getBean(HikariDataSource.class))
                    .execute("create schema tenant; create table tenant.item(code varchar) as select 'theirs'");
            Items items = app.getBean(Items.class);
            assertThat(Items.goesThrough(items)).isFalse();
            switched.set(true);
            assertThat(items.exists("theirs")).isTrue();
        }
    }

    static Stream<Function<HikariDataSource, DataSource>> routers() {
        return Stream.of(
                pool -> {
                    AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
                        @Override
                        protected Object determineCurrentLookupKey() {
                            return "one";
                        }
                    };
                    router.setTargetDataSources(Map.of("one", pool));
                    router.afterPropertiesSet();
                    return new LazyConnectionDataSourceProxy(router);
                },
                pool -> {
                    LazyConnectionDataSourceProxy proxy = new LazyConnectionDataSourceProxy(pool);
                    proxy.setReadOnlyDataSource(pool);
                    return proxy;
                });
    }

    @ParameterizedTest
    @MethodSource("routers")
    void refusesADataSourceThatRoutes(Function<HikariDataSource, DataSource> wrap) {
        assertThat(Apps.refusal(() -> wrapped(wrap))).contains("Items.exists(", "for each call", "same database");
    }

    static class Two {
        @Bean
        @Primary
        HikariDataSource first() {
            return Apps.itemDatabase();
        }

        @Bean
        HikariDataSource second() {
            HikariDataSource pool = Apps.itemDatabase();
            new JdbcTemplate(pool).update("update item set code = 'there'");
            return pool;
        }
    }

    static class Named {
        @BloomGuarded(table = "item", column = "code", dataSource = "first")
        public boolean inFirst(String code) {
            return true;
        }

        @BloomGuarded(table = "item", column = "code", dataSource = "second")
        public boolean inSecond(String code) {
            return true;
        }
    }

    @Test
    void refusesToGuessAmongSeveral() {
        assertThat(Apps.refusal(() -> Apps.small(context -> context.register(Two.class, Items.class))))
                .contains("Items.exists(", "[first, second]", "with dataSource");
    }

    @Test
    void refusesOneNameForTwoBeansThatMayDiffer() {
        assertThat(Apps.refusal(() -> Apps.small(context -> {
                    context.register(Two.class, Named.class);
                    context.registerBean("twin", Named.class);
                })))
                .contains("Named.inFirst(", "several beans");
    }

    @Test
    void eachNamedDataSourceHasItsOwnGuard() {
        try (var app = Apps.small(context -> context.register(Two.class, Named.class))) {
            Named bean = app.getBean(Named.class);
            assertThat(Apps.guardNames(app)).containsExactly("first-item-code", "second-item-code");
            assertThat(List.of(bean.inFirst("here"), bean.inSecond("there"))).containsOnly(true);
            assertThat(List.of(bean.inFirst("there"), bean.inSecond("here"))).containsOnly(false);
        }
    }
}
