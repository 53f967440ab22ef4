package io.github.bloomguard.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.GuardStatus.Answered;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.spring.BloomGuarded;
import io.github.bloomguard.spring.BloomGuards;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongFunction;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Which data sources get the JDBC plugin, and what the application can still see of them. */
class PoolWrappingTest {
    private final Database database = Database.h2();

    @AfterEach
    void drop() {
        database.close();
    }

    private Shop shop(List<Class<?>> beans, String... properties) {
        return new Shop(database, beans, properties);
    }

    /** Waits until a lookup that no annotated method sends costs the database nothing. */
    private void awaitAnsweredStatement(Shop shop) {
        Shop.soon().until(() -> {
            database.takeStatements();
            return !Logins.isIn(shop.bean(JdbcTemplate.class), "nobody") && database.takeStatements() == 0;
        });
        assertThat(Logins.isIn(shop.bean(JdbcTemplate.class), "ann")).isTrue();
    }

    @Test
    void aWrappedPoolKeepsItsTypeItsSettingsAndItsMeters() throws SQLException {
        try (Shop shop = shop(List.of(Logins.class))) {
            awaitAnsweredStatement(shop);
            HikariDataSource pool = shop.bean(HikariDataSource.class);
            assertThat(pool.getMaximumPoolSize()).isEqualTo(2);
            assertThat(pool.unwrap(HikariDataSource.class).getHikariPoolMXBean())
                    .isNotNull();
            try (Connection connection = pool.getConnection()) {
                assertThat(connection.isValid(1)).isTrue();
                for (String meter : List.of("jdbc.connections.active", "hikaricp.connections.active")) {
                    assertThat(shop.bean(MeterRegistry.class).get(meter).gauge().value())
                            .as(meter)
                            .isEqualTo(1);
                }
            }
        }
    }

    static class ManagerOnTheBarePool {
        private final HikariDataSource pool = new HikariDataSource();

        ManagerOnTheBarePool(Environment environment) {
            pool.setJdbcUrl(environment.getProperty("spring.datasource.url"));
        }

        @Bean
        DataSource dataSource() {
            return pool;
        }

        @Bean
        PlatformTransactionManager transactionManager() {
            return new DataSourceTransactionManager(pool);
        }
    }

    @Test
    void aTransactionOnTheBarePoolHoldsTheWritesThroughItsBean() {
        try (Shop shop = shop(List.of(ManagerOnTheBarePool.class, Logins.class))) {
            JdbcTemplate jdbc = shop.bean(JdbcTemplate.class);
            new TransactionTemplate(shop.bean(PlatformTransactionManager.class)).executeWithoutResult(status -> {
                jdbc.update("insert into account values (5, 'mine', null)");
                assertThat(shop.bean(Logins.class).exists("mine")).isTrue();
                status.setRollbackOnly();
            });
            assertThat(Logins.isIn(database.outside(), "mine")).isFalse();
        }
    }

    static class TenantsOnDemand extends ManagerOnTheBarePool {
        TenantsOnDemand(Environment environment) {
            super(environment);
        }

        @Bean(autowireCandidate = false)
        @Scope("prototype")
        DataSource tenant(String url) {
            return new DriverManagerDataSource(url);
        }
    }

    @Test
    void aDataSourceThatIsMadeOnDemandIsNotMadeAndMayBeUsedByAnyMethod() {
        try (Shop shop = shop(List.of(TenantsOnDemand.class, Logins.class))) {
            awaitAnsweredStatement(shop);
            assertThat(shop.method("exists").answered()).isEqualTo(Answered.AT_STATEMENT);
        }
    }

    interface Derived extends Repository<Shop.Account, Long> {
        @BloomGuarded
        boolean existsByLogin(String login);
    }

    @Test
    void aPoolOfAParentContextHasOnlyItsDerivedQueriesAnswered() {
        try (GenericApplicationContext parent = new GenericApplicationContext()) {
            parent.registerBean("dataSource", DataSource.class, () -> new DriverManagerDataSource(database.url()));
            parent.refresh();
            try (Shop shop = new Shop(parent, database, List.of(Derived.class, Logins.class))) {
                assertThat(shop.bean(Derived.class).existsByLogin("nobody")).isFalse();
                assertThat(shop.guard("account-login").endedBeforeCache()).isOne();
                assertThat(shop.bean(Derived.class).existsByLogin("ann")).isTrue();
                assertThat(Logins.runsOfAHundred(shop.bean(Logins.class))).isEqualTo(100);
            }
        }
    }

    @Test
    void aListThatHibernateHasPaddedWithNullsIsAnswered() {
        try (Shop shop = shop(
                List.of(),
                "spring.jpa.properties.hibernate.default_batch_fetch_size=16",
                "bloom-guard.guards.ids.table=account",
                "bloom-guard.guards.ids.column=id")) {
            EntityManagerFactory factory = shop.bean(EntityManagerFactory.class);
            LongFunction<Object> find = id -> {
                try (EntityManager entities = factory.createEntityManager()) {
                    entities.getReference(Shop.Account.class, 78L);
                    return entities.find(Shop.Account.class, id);
                }
            };
            shop.awaitNoCost(() -> assertThat(find.apply(77)).isNull());
            assertThat(find.apply(1)).hasToString("ann");
        }
    }

    @Test
    void theGuardsLeaveAnotherPoolAsTheyFoundIt() throws Exception {
        org.apache.tomcat.jdbc.pool.DataSource tomcat = new org.apache.tomcat.jdbc.pool.DataSource();
        tomcat.setDriverClassName("org.h2.Driver");
        tomcat.setUrl(database.url());
        tomcat.setMaxWait(1_234);
        try (BasicDataSource dbcp = new BasicDataSource()) {
            dbcp.setUrl(database.url());
            for (DataSource pool : List.of(tomcat, dbcp)) {
                try (JdbcGuards guards = JdbcGuards.open(pool, InitializeSchema.ALWAYS)) {
                    guards.guard("logins", guards.resolve("account", List.of("login")), GuardSettings.DEFAULTS)
                            .awaitWarmUp();
                }
            }
            assertThat(dbcp.getNumActive() + tomcat.getActive()).isZero();
            assertThat(tomcat.getMaxWait()).isEqualTo(1_234);
        } finally {
            tomcat.close();
        }
    }

    @Test
    void nothingIsWrappedWithoutAGuard() {
        try (Shop none = shop(List.of());
                Shop off = shop(List.of(Logins.class), "bloom-guard.mode=off");
                Shop noPlugin = shop(List.of(Logins.class), "bloom-guard.jdbc-plugin=false")) {
            assertThat(List.of(none, off, noPlugin))
                    .allSatisfy(shop ->
                            assertThat(shop.bean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class));
        }
    }

    @Test
    void withoutThePluginOnlyCallsOutsideATransactionAreAnswered() {
        try (Shop shop = shop(List.of(Logins.class), "bloom-guard.jdbc-plugin=false")) {
            Logins logins = shop.bean(Logins.class);
            assertThat(Logins.runsOfAHundred(logins)).isLessThan(10);
            int inTransaction = new TransactionTemplate(shop.bean(PlatformTransactionManager.class))
                    .execute(status -> Logins.runsOfAHundred(logins));
            assertThat(inTransaction).isEqualTo(100);
            assertThat(logins.exists("ann")).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                org.apache.tomcat.jdbc.pool.DataSource.class,
                BasicDataSource.class,
                DriverManagerDataSource.class
            })
    void otherPoolsGetItToo(Class<?> type) {
        try (Shop shop = shop(List.of(Logins.class), "spring.datasource.type=" + type.getName())) {
            assertThat(shop.bean(DataSource.class)).isInstanceOf(type);
            awaitAnsweredStatement(shop);
        }
    }

    static class FinalClass {
        @Bean
        DataSource dataSource(@Value("${spring.datasource.url}") String url) {
            JdbcDataSource dataSource = new JdbcDataSource();
            dataSource.setURL(url);
            dataSource.setUser("sa");
            return dataSource;
        }
    }

    static class UnderSpringsWrapper {
        @Bean
        DataSource dataSource(@Value("${spring.datasource.url}") String url) {
            return new LazyConnectionDataSourceProxy(new DriverManagerDataSource(url));
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {FinalClass.class, UnderSpringsWrapper.class})
    void soDoesOneThatIsFinalOrNoBean(Class<?> configuration) {
        try (Shop shop = shop(List.of(configuration, Logins.class))) {
            awaitAnsweredStatement(shop);
            Shop.soon().until(() -> Logins.runsOfAHundred(shop.bean(Logins.class)) < 10);
        }
    }

    interface Finder {
        boolean exists(String login);
    }

    static class HiddenFinder extends Logins implements Finder {
        HiddenFinder(DataSource dataSource) {
            super(dataSource);
        }
    }

    static class BehindAnInterface {
        @Bean
        Finder finder(DataSource dataSource) {
            return new HiddenFinder(dataSource);
        }
    }

    @Test
    void aDeclarationThatItsBeanMethodHidesIsFound() {
        try (Shop shop = shop(List.of(BehindAnInterface.class))) {
            awaitAnsweredStatement(shop);
        }
    }

    static class Unknown extends AbstractDataSource {
        private final DataSource hidden;

        Unknown(@Value("${spring.datasource.url}") String url) {
            this.hidden = new DriverManagerDataSource(url);
        }

        @Override
        public Connection getConnection() throws SQLException {
            return hidden.getConnection();
        }

        @Override
        public Connection getConnection(String user, String password) throws SQLException {
            return getConnection();
        }
    }

    static class OwnHikari extends HikariDataSource {
        OwnHikari(@Value("${spring.datasource.url}") String url) {
            setJdbcUrl(url);
        }

        @Override
        public Connection getConnection() throws SQLException {
            Connection connection = super.getConnection();
            connection.setSchema("PUBLIC");
            return connection;
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Unknown.class, OwnHikari.class})
    void anyOtherDataSourceLetsCallsThroughAndSaysWhatToDo(Class<?> type) {
        try (Logs logs = new Logs(BloomGuards.class);
                Shop shop = shop(List.of(type, Logins.class))) {
            assertThat(shop.bean(DataSource.class)).isExactlyInstanceOf(type);
            assertThat(Logins.runsOfAHundred(shop.bean(Logins.class))).isEqualTo(100);
            assertThat(logs.warnings).singleElement().asString().contains("Logins.exists(", "as a bean", "dataSource");
        }
    }

    @Test
    void namingItVouchesForIt() {
        try (Shop shop = shop(
                List.of(Unknown.class),
                "bloom-guard.guards.logins.table=account",
                "bloom-guard.guards.logins.column=login",
                "bloom-guard.guards.logins.data-source=Unknown")) {
            awaitAnsweredStatement(shop);
        }
    }

    @EnableCaching
    static class Caching {}

    @Test
    void bootStillChoosesItsSimpleCache() {
        try (Shop shop = shop(List.of(Caching.class, Logins.class))) {
            assertThat(shop.bean(CacheManager.class)).isExactlyInstanceOf(ConcurrentMapCacheManager.class);
        }
    }
}
