package io.github.bloomguard.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.pagehelper.PageHelper;
import com.github.pagehelper.PageInterceptor;
import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.GuardStatus.Answered;
import io.github.bloomguard.plugin.Shop.Account;
import io.github.bloomguard.plugin.Shop.Invoice;
import io.github.bloomguard.spring.BloomGuarded;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.session.SqlSessionFactory;
import org.hibernate.resource.jdbc.spi.StatementInspector;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.CrudRepository;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/**
 * Declarations that are not true of their methods. Each must give the unguarded result on its first call, and again after
 * harmless calls have given the guard every chance to trust the method.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class UnguardedResultsContract {
    private static final ThreadLocal<Boolean> SECOND = ThreadLocal.withInitial(() -> false);

    private Database database;

    abstract Database createDatabase();

    @BeforeAll
    void create() {
        database = createDatabase();
    }

    @AfterAll
    void drop() {
        if (database != null) {
            database.close();
        }
    }

    /** Checks a call in a fresh application, then lulls the guard of another one and checks it there. */
    private void assertAlways(
            List<Class<?>> beans, Consumer<Shop> harmless, Consumer<Shop> check, String... properties) {
        try (Shop shop = new Shop(database, beans, properties)) {
            check.accept(shop);
        }
        try (Shop shop = new Shop(database, beans, properties)) {
            lull(() -> harmless.accept(shop));
            check.accept(shop);
            check.accept(shop);
        }
    }

    /** Repeats a call for long enough that its statements have been parsed and have run. */
    private static void lull(Runnable call) {
        Shop.soon().during(Duration.ofMillis(400)).untilAsserted(call::run);
    }

    private static <T> T forSecond(Supplier<T> call) {
        SECOND.set(true);
        try {
            return call.get();
        } finally {
            SECOND.remove();
        }
    }

    interface Queries extends Repository<Account, Long> {
        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where a.login = :x or a.mail = :x")
        List<Account> either(String x);

        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where a.login like :x%")
        List<Account> prefix(String x);

        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where a.login ilike :x")
        List<Account> pattern(String x);

        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where (:x = 'all' or a.login = :x) and a.id = 1")
        List<Account> optionalByWord(String x);

        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where (:x = '' or a.login = :x) and a.id = 1")
        List<Account> optional(String x);

        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where a.mail = :x")
        List<Account> otherColumn(String x);

        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where a.login = :#{#x.replace('_', '')}")
        List<Account> rewritten(String x);

        @BloomGuarded(table = "account", column = "login")
        @Query("select a from Account a where a.login = :x")
        List<Account> plain(String x);
    }

    @Test
    void queriesThatAreNoLookups() {
        String harmless = "nobody@example.organic";
        assertAlways(
                List.of(Queries.class),
                shop -> {
                    Queries queries = shop.bean(Queries.class);
                    Stream.<Function<String, List<Account>>>of(
                                    queries::either,
                                    queries::prefix,
                                    queries::pattern,
                                    queries::optionalByWord,
                                    queries::optional,
                                    queries::otherColumn,
                                    queries::rewritten)
                            .forEach(query -> assertThat(query.apply(harmless)).isEmpty());
                },
                shop -> {
                    Queries queries = shop.bean(Queries.class);
                    assertThat(List.of(
                                    queries.either("ann@example.org"),
                                    queries.prefix("an"),
                                    queries.pattern("A%"),
                                    queries.optionalByWord("all"),
                                    queries.optional(""),
                                    queries.otherColumn("ann@example.org"),
                                    queries.rewritten("a_nn")))
                            .allSatisfy(rows -> assertThat(rows).hasToString("[ann]"));
                    // The guard is not simply off: a true lookup beside them is answered, and before its cache.
                    shop.awaitNoCost(() -> queries.plain(harmless));
                    assertThat(shop.method("plain").answered()).isEqualTo(Answered.BEFORE_CACHE);
                });
    }

    static class Directory {
        private final JdbcTemplate jdbc;

        Directory(DataSource dataSource) {
            this.jdbc = new JdbcTemplate(dataSource);
        }

        private boolean in(String table, String login) {
            return jdbc.queryForObject("select count(*) from " + table + " where login = ?", Long.class, login) > 0;
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean exists(String login) {
            return in("account", login);
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean everExisted(String login) {
            return in("account", login) || in("former_account", login);
        }

        @BloomGuarded(table = "account", column = "login", key = "#login")
        public boolean exists(String login, boolean orFormerly) {
            return in("account", login) || (orFormerly && in("former_account", login));
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean everExistedElsewhere(String login) {
            return CompletableFuture.supplyAsync(() -> in("account", login) || in("former_account", login))
                    .join();
        }

        @BloomGuarded(table = "account", column = "login")
        public CompletableFuture<Boolean> everExistedLater(String login) {
            return CompletableFuture.supplyAsync(() -> in("account", login) || in("former_account", login));
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean existsInAnySpelling(String login) {
            return in("account", login.strip().toLowerCase(Locale.ROOT).replace("-", ""));
        }

        /** Returns whether it was there already, which is the absent answer if it was not. */
        @BloomGuarded(table = "account", column = "login")
        public boolean register(String login) {
            boolean known = in("account", login);
            if (!known) {
                jdbc.update("insert into account select max(id) + 100, ?, null from account", login);
            }
            return known;
        }

        @BloomGuarded(table = "account", column = "login", orThrow = NoSuchElementException.class)
        public CompletionStage<String> stage(String login) {
            return in("account", login)
                    ? CompletableFuture.completedFuture(login)
                    : CompletableFuture.failedFuture(new NoSuchElementException("Nobody is called " + login));
        }

        @BloomGuarded(table = "account", column = "login")
        public @Nullable Mono<String> mono(String login) {
            return Mono.fromCallable(() -> in("account", login) ? login : null);
        }
    }

    @Test
    void methodsThatFallBackOrChangeTheirKey() {
        assertAlways(
                List.of(Directory.class),
                shop -> {
                    Directory directory = shop.bean(Directory.class);
                    assertThat(List.of(
                                    directory.everExisted("nobody"),
                                    directory.exists("nobody", false),
                                    directory.everExistedElsewhere("nobody"),
                                    directory.everExistedLater("nobody").join(),
                                    directory.existsInAnySpelling("nobody")))
                            .containsOnly(false);
                },
                shop -> {
                    Directory directory = shop.bean(Directory.class);
                    assertThat(List.of(
                                    directory.everExisted("bob"),
                                    directory.exists("bob", true),
                                    directory.everExistedElsewhere("bob"),
                                    directory.everExistedLater("bob").join()))
                            .containsOnly(true);
                });
        for (String spelling : List.of("ANN", " ann", "a-nn")) {
            try (Shop shop = new Shop(database, List.of(Directory.class))) {
                Directory directory = shop.bean(Directory.class);
                shop.awaitNoCost(() -> directory.existsInAnySpelling("nobody"));
                assertThat(shop.method("existsInAnySpelling").answered()).isEqualTo(Answered.BEFORE_CACHE);
                assertThat(directory.existsInAnySpelling(spelling)).isTrue();
            }
        }
    }

    @Test
    void aMethodThatCreatesTheMissingRow() {
        try (Shop shop = new Shop(database, List.of(Directory.class))) {
            Directory directory = shop.bean(Directory.class);
            shop.awaitNoCost(() -> directory.exists("nobody"));
            for (int user = 10; user < 30; user++) {
                assertThat(directory.register("new" + user)).isFalse();
                assertThat(directory.register("new" + user)).isTrue();
            }
            assertThat(shop.method("register").answered()).isEqualTo(Answered.AT_STATEMENT);
            assertThat(shop.method("register").reason()).contains("no lookup");
        }
    }

    @Test
    void aStageFailsInItselfAndAMonoIsEmpty() {
        Consumer<Shop> check = shop -> {
            Directory directory = shop.bean(Directory.class);
            for (String login : List.of("nobody", "noone")) {
                assertThat(directory
                                .stage(login)
                                .handle((value, failure) -> failure)
                                .toCompletableFuture()
                                .join())
                        .isInstanceOf(NoSuchElementException.class)
                        .hasMessage("Nobody is called " + login);
                assertThat(directory.mono(login).blockOptional()).isEmpty();
            }
        };
        assertAlways(List.of(Directory.class), check, check.andThen(shop -> {
            shop.awaitNoCost(() -> check.accept(shop));
            assertThat(shop.method("stage").answered()).isEqualTo(Answered.BEFORE_CACHE);
            assertThat(shop.method("mono").answered()).isEqualTo(Answered.AT_STATEMENT);
        }));
    }

    @BloomGuarded
    interface Invoices extends Repository<Invoice, Long> {
        Optional<Invoice> findById(Long id);
    }

    public static class Sharding implements StatementInspector {
        @Override
        public String inspect(String sql) {
            return SECOND.get() ? sql.replace(" invoice ", " invoice_02 ") : sql;
        }
    }

    @Test
    void aStatementInspectorThatPicksAnotherTable() {
        assertAlways(
                List.of(Invoices.class),
                shop -> assertThat(shop.bean(Invoices.class).findById(2L)).isEmpty(),
                shop -> {
                    assertThat(forSecond(() -> shop.bean(Invoices.class).findById(2L)))
                            .isPresent();
                    shop.awaitNoCost(() -> shop.bean(Invoices.class).findById(2L));
                },
                "spring.jpa.properties.hibernate.session_factory.statement_inspector=" + Sharding.class.getName());
    }

    interface DerivedLogins extends Repository<Account, Long> {
        @BloomGuarded
        boolean existsByLogin(String login);
    }

    static final class Router extends AbstractDataSource {
        private final DataSource first;
        private final DataSource second;

        Router(DataSource first, DataSource second) {
            this.first = first;
            this.second = second;
        }

        @Override
        public Connection getConnection() throws SQLException {
            return (SECOND.get() ? second : first).getConnection();
        }

        @Override
        public Connection getConnection(String user, String password) throws SQLException {
            return getConnection();
        }
    }

    static class TenantsAsBeans {
        @Bean
        HikariDataSource first(@Value("${spring.datasource.url}") String url) {
            return pool(url, null);
        }

        @Bean
        HikariDataSource second(@Value("${spring.datasource.url}") String url) {
            return pool(url, Database.secondSchema(url));
        }

        @Bean
        @Primary
        DataSource router(HikariDataSource first, HikariDataSource second) {
            return new Router(first, second);
        }

        static HikariDataSource pool(String url, String schema) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            if (Database.isMySql(url)) {
                pool.setCatalog(schema);
            } else {
                pool.setSchema(schema);
            }
            pool.setMaximumPoolSize(2);
            return pool;
        }
    }

    static class HiddenTenants implements AutoCloseable {
        private final List<HikariDataSource> pools = new ArrayList<>();

        @Bean
        DataSource router(@Value("${spring.datasource.url}") String url) {
            pools.add(new TenantsAsBeans().first(url));
            pools.add(new TenantsAsBeans().second(url));
            return new Router(pools.get(0), pools.get(1));
        }

        @Override
        public void close() {
            pools.forEach(HikariDataSource::close);
        }
    }

    static class FirstTenantAsBean extends HiddenTenants {
        @Bean
        HikariDataSource first(@Value("${spring.datasource.url}") String url) {
            return new TenantsAsBeans().first(url);
        }

        @Bean
        @Primary
        DataSource outer(HikariDataSource first, @Value("${spring.datasource.url}") String url) {
            return new Router(first, router(url));
        }
    }

    @Test
    void aTenantRouterOfTheApplicationsOwn() {
        for (Class<?> tenants : List.of(TenantsAsBeans.class, HiddenTenants.class, FirstTenantAsBean.class)) {
            assertAlways(
                    List.of(tenants, DerivedLogins.class, Directory.class),
                    shop -> assertThat(shop.bean(DerivedLogins.class).existsByLogin("tom")
                                    || shop.bean(Directory.class).exists("tom"))
                            .isFalse(),
                    shop -> {
                        assertThat(forSecond(
                                        () -> shop.bean(DerivedLogins.class).existsByLogin("tom")))
                                .isTrue();
                        assertThat(forSecond(() -> shop.bean(Directory.class).exists("tom")))
                                .isTrue();
                    });
        }
    }

    @Test
    void aTransactionThatSwitchesItsSchema() {
        assertAlways(
                List.of(DerivedLogins.class, Directory.class),
                shop -> new TransactionTemplate(shop.bean(PlatformTransactionManager.class))
                        .executeWithoutResult(status -> assertThat(
                                        shop.bean(DerivedLogins.class).existsByLogin("tom")
                                                || shop.bean(Directory.class).exists("tom"))
                                .isFalse()),
                shop -> new TransactionTemplate(shop.bean(PlatformTransactionManager.class))
                        .executeWithoutResult(status -> {
                            shop.bean(JdbcTemplate.class).execute(Database.enterSecondSchema(database.url()));
                            // Long enough for a lease, under which an open transaction is otherwise answered.
                            for (int again = 0; again < 50; again++) {
                                assertThat(shop.bean(DerivedLogins.class).existsByLogin("tom"))
                                        .isTrue();
                                assertThat(shop.bean(Directory.class).exists("tom"))
                                        .isTrue();
                            }
                            shop.bean(JdbcTemplate.class).execute(Database.leaveSecondSchema(database.url()));
                        }));
    }

    static class TenantTransactions {
        @Bean
        PlatformTransactionManager transactionManager(
                EntityManagerFactory factory, JdbcTemplate jdbc, @Value("${spring.datasource.url}") String url) {
            return new JpaTransactionManager(factory) {
                @Override
                protected void doBegin(Object transaction, TransactionDefinition definition) {
                    super.doBegin(transaction, definition);
                    if (SECOND.get()) {
                        jdbc.execute(Database.enterSecondSchema(url));
                    }
                }
            };
        }
    }

    @BloomGuarded
    interface Accounts extends CrudRepository<Account, Long> {}

    @Test
    void aTransactionManagerThatSwitchesTheSchema() {
        assertAlways(
                List.of(TenantTransactions.class, Accounts.class),
                shop -> assertThat(shop.bean(Accounts.class).findById(2L)).isEmpty(),
                shop -> assertThat(forSecond(() -> shop.bean(Accounts.class).findById(2L)))
                        .isPresent());
    }

    @Mapper
    interface Offers {
        @BloomGuarded(table = "offer", column = "shop_id", key = "#shop")
        @Select("<script>select id from offer where deleted=#{deleted}"
                + " <if test=\"shop != 0 and shop != 99\">and shop_id=#{shop}</if></script>")
        List<Integer> ofShop(@Param("deleted") int deleted, @Param("shop") int shop);

        @Select("select id from offer where id = #{id}")
        List<Integer> byId(int id);

        @Select("select id from offer order by id")
        List<Integer> all();
    }

    static class Market {
        private final Offers offers;

        Market(Offers offers) {
            this.offers = offers;
        }

        @BloomGuarded(table = "offer", column = "shop_id")
        public List<Integer> live(int shop) {
            return offers.ofShop(0, shop);
        }

        @BloomGuarded(table = "offer", column = "id")
        public List<Integer> offer(int id) {
            return offers.byId(id);
        }
    }

    static class MyBatis {
        @Bean
        SqlSessionFactory sessions(DataSource dataSource) throws Exception {
            PageInterceptor paging = new PageInterceptor();
            paging.setProperties(new Properties());
            SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
            factory.setDataSource(dataSource);
            factory.setPlugins(paging);
            return factory.getObject();
        }
    }

    @Test
    void aDynamicStatementThatLeavesTheKeyOut() {
        assertAlways(
                List.of(MyBatis.class, Offers.class, Market.class),
                shop -> {
                    assertThat(shop.bean(Offers.class).ofShop(0, 5)).isEmpty();
                    assertThat(shop.bean(Market.class).live(5)).isEmpty();
                },
                shop -> {
                    for (int any : List.of(0, 99)) {
                        assertThat(shop.bean(Offers.class).ofShop(0, any)).hasSize(50);
                        assertThat(shop.bean(Market.class).live(any)).hasSize(50);
                    }
                    shop.awaitNoCost(() -> shop.bean(Market.class).live(5));
                });
    }

    @Test
    void aPendingPageIsUsedUpByTheAbsentLookup() {
        assertAlways(
                List.of(MyBatis.class, Offers.class, Market.class),
                shop -> assertThat(shop.bean(Market.class).offer(404)).isEmpty(),
                shop -> {
                    PageHelper.startPage(1, 3);
                    assertThat(shop.bean(Market.class).offer(404))
                            .isInstanceOf(com.github.pagehelper.Page.class)
                            .isEmpty();
                    assertThat(shop.bean(Offers.class).all()).hasSize(50);
                    shop.awaitNoCost(() -> shop.bean(Market.class).offer(404));
                    assertThat(shop.method("offer").answered()).isEqualTo(Answered.BEFORE_CACHE);
                });
    }
}
