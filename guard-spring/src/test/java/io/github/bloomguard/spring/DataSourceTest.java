package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.repository.Repository;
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

    /** A JDK proxy that forwards every call, even {@code equals}, and notes the names of the methods. */
    private static <T> T noting(Class<T> type, T target, List<String> calls) {
        return type.cast(Proxy.newProxyInstance(
                DataSourceTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    try {
                        return method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Test
    void enforcesInATransactionBehindAProxyThatForwardsEquals() {
        try (var pool = Apps.itemDatabase();
                var app = Apps.small(context -> {
                    context.registerBean(
                            DataSource.class, () -> noting(DataSource.class, pool, new CopyOnWriteArrayList<>()));
                    context.register(Items.class);
                })) {
            assertThat(goesThroughIn(
                            app.getBean(DataSource.class),
                            TransactionDefinition.ISOLATION_DEFAULT,
                            app.getBean(Items.class)))
                    .isFalse();
        }
    }

    /** Notes each borrowing, and each call on a borrowed connection. */
    static class Noting extends DelegatingDataSource {
        final List<String> calls = new CopyOnWriteArrayList<>();

        Noting(DataSource pool) {
            super(pool);
        }

        @Override
        public Connection getConnection() throws SQLException {
            calls.add("getConnection");
            return noting(Connection.class, super.getConnection(), calls);
        }
    }

    @Test
    void aWrapperThatLeavesConnectionsAloneNeedsNoneForAnAbsentKey() {
        try (var app = wrapped(pool -> new DelegatingDataSource(pool) {})) {
            app.getBean(HikariDataSource.class).close();
            assertThat(Items.goesThrough(app.getBean(Items.class))).isFalse();
        }
    }

    @Test
    void startUpSaysOnceWhatAWrapperCosts() {
        Logger logger = Logger.getLogger(BloomGuards.class.getName());
        List<String> lines = new ArrayList<>();
        logger.setLevel(Level.INFO);
        logger.setFilter(line -> !lines.add(line.getMessage()));
        try {
            wrapped(DelegatingDataSource::new).close();
            assertThat(lines).isEmpty();
            wrapped(Noting::new).close();
            assertThat(lines).singleElement().asString().contains("borrows one", "dataSource =");
        } finally {
            logger.setFilter(null);
            logger.setLevel(null);
        }
    }

    static class OnPool {
        @BloomGuarded(table = "product", column = "sku", dataSource = "pool")
        public boolean exists(String sku) {
            return true;
        }
    }

    interface ProductsOnPool extends Repository<Product, Long> {
        @BloomGuarded(dataSource = "pool")
        boolean existsBySku(String sku);
    }

    static class WrappedPool {
        @Bean
        HikariDataSource pool() {
            return Apps.itemDatabase();
        }

        @Bean
        @Primary
        Noting dataSource(HikariDataSource pool) {
            return new Noting(pool);
        }
    }

    @Test
    void namingThePoolSparesTheWrappersConnections() {
        try (var hibernate = Apps.boot(WrappedPool.class, "spring.jpa.hibernate.ddl-auto=create")) {
            List<String> calls = hibernate.getBean(Noting.class).calls;
            try (var app = Apps.repository(hibernate, ProductsOnPool.class)) {
                calls.clear();
                assertThat(app.getBean(ProductsOnPool.class).existsBySku("no")).isFalse();
                assertThat(calls).isEmpty();
            }
            try (var app = Apps.repository(hibernate, OnPool.class)) {
                calls.clear();
                assertThat(app.getBean(OnPool.class).exists("no")).isFalse();
                assertThat(calls).isEmpty();
            }
        }
    }

    @Test
    void asksForTheIsolationOnceInEachTransaction() {
        try (var app = wrapped(Noting::new)) {
            Noting dataSource = app.getBean("dataSource", Noting.class);
            Items items = app.getBean(Items.class);
            var transaction = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
            transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
            dataSource.calls.clear();
            transaction.executeWithoutResult(outer -> {
                assertThat(Items.goesThrough(items)).isFalse();
                transaction.executeWithoutResult(inner -> {
                    new JdbcTemplate(dataSource)
                            .execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                    assertThat(Items.goesThrough(items)).isTrue();
                    assertThat(Items.goesThrough(items)).isTrue();
                });
                assertThat(Items.goesThrough(items)).isFalse();
            });
            assertThat(dataSource.calls)
                    .filteredOn("getTransactionIsolation"::equals)
                    .hasSize(2);
        }
    }

    @Test
    void asksForTheDestinationOnceInEachTransaction() {
        try (var app = wrapped(Noting::new)) {
            Noting dataSource = app.getBean("dataSource", Noting.class);
            var transaction = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
            dataSource.calls.clear();
            for (int i = 0; i < 2; i++) {
                transaction.executeWithoutResult(status -> {
                    assertThat(Items.goesThrough(app.getBean(Items.class))).isFalse();
                    assertThat(Items.goesThrough(app.getBean(Items.class))).isFalse();
                });
            }
            assertThat(dataSource.calls).filteredOn("getSchema"::equals).hasSize(2);
        }
    }

    static class ItemsOnPool {
        @BloomGuarded(table = "item", column = "id", dataSource = "pool")
        public boolean exists(long id) {
            return true;
        }
    }

    @Test
    void aGuardThatSkipsTheDestinationCheckDoesNotAnswerItForAnother() {
        try (var pool = Apps.itemDatabase();
                var app = Apps.small(context -> {
                    context.registerBean("pool", HikariDataSource.class, () -> pool);
                    context.registerBean("dataSource", Noting.class, () -> new Noting(pool));
                    context.registerBean(ItemsOnWrapper.class, () -> new ItemsOnWrapper(context.getBean(Noting.class)));
                    context.register(ItemsOnPool.class);
                })) {
            Noting dataSource = app.getBean(Noting.class);
            new TransactionTemplate(new DataSourceTransactionManager(dataSource)).executeWithoutResult(status -> {
                new JdbcTemplate(dataSource)
                        .execute("create schema tenant; set schema tenant;"
                                + " create table item(code varchar) as select 'theirs'");
                assertThat(app.getBean(ItemsOnPool.class).exists(404)).isFalse();
                assertThat(app.getBean(Items.class).exists("theirs")).isTrue();
            });
        }
    }

    static class ItemsOnWrapper extends Items {
        ItemsOnWrapper(DataSource dataSource) {
            super(dataSource);
        }

        @Override
        @BloomGuarded(table = "item", column = "code", dataSource = "dataSource")
        public boolean exists(String code) {
            return super.exists(code);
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
