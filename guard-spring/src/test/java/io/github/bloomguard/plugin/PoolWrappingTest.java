package io.github.bloomguard.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.spring.BloomGuards;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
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
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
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
