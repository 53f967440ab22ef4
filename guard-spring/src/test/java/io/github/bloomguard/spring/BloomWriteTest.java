package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class BloomWriteTest {
    private static final String APPLICATION = "bloom-guard.guards.item-code.write-hooks=application";

    static class Adds {
        private final JdbcTemplate jdbc;

        Adds(DataSource dataSource) {
            this.jdbc = new JdbcTemplate(dataSource);
        }

        @BloomWrite(table = "item", column = "code")
        public void add(String code) {
            jdbc.update("INSERT INTO item VALUES (2, ?, 0)", code);
        }
    }

    static class Unsettled {
        @BloomWrite(table = "item", column = "code", key = "#code.get()")
        public void add(AtomicReference<String> code, Runnable write) {
            write.run();
        }

        @BloomWrite(table = "item", column = "code", key = "#code.strip()")
        public void addFixed(String code, Runnable write) {
            write.run();
        }

        @BloomWrite(table = "item", column = "code", key = "#result")
        public CompletableFuture<String> addLater(CompletableFuture<String> written) {
            return written;
        }
    }

    static class PlainFuture {
        @BloomWrite(table = "item", column = "code")
        public Future<?> add(String code) {
            return new CompletableFuture<>();
        }
    }

    interface Mapper {
        @Insert("INSERT INTO item VALUES (2, #{code}, 0)")
        @BloomWrite(table = "item", column = "code")
        void add(String code);
    }

    static class TwoDatabases {
        private final JdbcTemplate second;

        TwoDatabases(@Qualifier("second") DataSource second) {
            this.second = new JdbcTemplate(second);
        }

        @BloomGuarded(table = "item", column = "code", dataSource = "second")
        public boolean exists(String code) {
            return !second.queryForList("SELECT 1 FROM item WHERE code = ?", code)
                    .isEmpty();
        }

        @BloomWrite(table = "item", column = "code", dataSource = "first")
        public void addToFirst(String code) {}

        @BloomWrite(table = "item", column = "code", dataSource = "second")
        public void addToSecond(String code) {}
    }

    static class Misspelt {
        @BloomWrite(table = "item", column = "code", key = "#cod")
        public void add(String code) {}
    }

    static class OtherColumn {
        @BloomWrite(table = "item", column = "id")
        public void add(long id) {}
    }

    static class Final {
        @BloomWrite(table = "item", column = "code")
        public final void add(String code) {}
    }

    /** Has written when the guards start, and commits well after a scan that did not wait would have ended. */
    static class Early implements SmartInitializingSingleton {
        private final Adds adds;
        private final DataSource dataSource;
        private CompletableFuture<Void> committed;

        Early(Adds adds, DataSource dataSource) {
            this.adds = adds;
            this.dataSource = dataSource;
        }

        @Override
        public void afterSingletonsInstantiated() {
            CompletableFuture<Void> written = new CompletableFuture<>();
            committed = CompletableFuture.runAsync(
                    () -> new TransactionTemplate(new DataSourceTransactionManager(dataSource))
                            .executeWithoutResult(status -> {
                                adds.add("early");
                                written.complete(null);
                                LockSupport.parkNanos(1_000_000_000);
                            }));
            CompletableFuture.anyOf(written, committed).join();
        }
    }

    private static ConfigurableApplicationContext start(String property, Class<?>... beans) {
        return Apps.small(
                context -> {
                    context.registerBean("dataSource", HikariDataSource.class, Apps::itemDatabase);
                    context.register(Items.class);
                    context.register(beans);
                },
                property);
    }

    @Test
    void aWriteThatBeganBeforeTheGuardsIsWaitedFor() {
        try (var app = start(APPLICATION, Adds.class, Early.class)) {
            app.getBean(Early.class).committed.join();
            assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
            assertThat(app.getBean(Items.class).exists("early")).isTrue();
            assertThat(new JdbcTemplate(app.getBean(DataSource.class))
                            .queryForList("SELECT * FROM information_schema.triggers"))
                    .isEmpty();
        }
    }

    private static void insert(ConfigurableApplicationContext app, String code) {
        new JdbcTemplate(app.getBean(DataSource.class)).update("INSERT INTO item VALUES (2, ?, 0)", code);
    }

    @Test
    void aKeyThatTheMethodChangesInItsArgumentIsFoundAtOnce() {
        try (var app = start(APPLICATION, Unsettled.class)) {
            Items items = app.getBean(Items.class);
            assertThat(Items.isStopped(items)).isTrue();
            var code = new AtomicReference<>("draft");
            app.getBean(Unsettled.class).add(code, () -> {
                code.set("final");
                insert(app, "final");
                assertThat(items.exists("final")).isTrue();
            });
            assertThat(items.exists("final")).isTrue();
            app.getBean(Unsettled.class)
                    .addFixed("fixed", () -> assertThat(Items.isStopped(items)).isTrue());
        }
    }

    @Test
    void aFuturesKeyIsFoundBeforeAndAfterItCompletes() {
        try (var app = start(APPLICATION, Unsettled.class)) {
            Items items = app.getBean(Items.class);
            assertThat(Items.isStopped(items)).isTrue();
            var written = app.getBean(Unsettled.class).addLater(new CompletableFuture<>());
            insert(app, "later");
            assertThat(items.exists("later")).isTrue();
            written.complete("later");
            assertThat(items.exists("later")).isTrue();
            assertThat(Items.isStopped(items)).isTrue();
        }
    }

    @Test
    void aFutureWhoseEndCannotBeSeenStopsStartUp() {
        assertThat(Apps.refusal(() -> start(APPLICATION, PlainFuture.class)))
                .contains("PlainFuture.add", "CompletableFuture");
    }

    @Test
    void seesAMapper() {
        HikariDataSource pool = Apps.itemDatabase();
        Configuration settings =
                new Configuration(new Environment("test", new SpringManagedTransactionFactory(), pool));
        MapperFactoryBean<Mapper> mapper = new MapperFactoryBean<>(Mapper.class);
        mapper.setSqlSessionFactory(new SqlSessionFactoryBuilder().build(settings));
        try (var app = Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> pool);
                    context.registerBean("mapper", MapperFactoryBean.class, () -> mapper);
                    context.register(Items.class);
                },
                APPLICATION)) {
            assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
            app.getBean(Mapper.class).add("mapped");
            assertThat(app.getBean(Items.class).exists("mapped")).isTrue();
            assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
        }
    }

    @Test
    void aKeyGoesToTheGuardOfTheNamedDataSource() {
        try (var app = Apps.small(
                context -> {
                    context.registerBean("first", HikariDataSource.class, Apps::itemDatabase);
                    context.registerBean("second", HikariDataSource.class, Apps::itemDatabase);
                    context.register(TwoDatabases.class);
                },
                "bloom-guard.write-hooks=application")) {
            TwoDatabases both = app.getBean(TwoDatabases.class);
            both.addToFirst("one");
            both.addToSecond("two");
            assertThat(Wire.isSoonSparedBy(() -> both.exists("one"))).isTrue();
            assertThat(Wire.isAlwaysUsedBy(() -> both.exists("two"))).isTrue();
        }
    }

    @Test
    void mistakesStopStartUp() {
        assertThat(Apps.refusal(() -> start(APPLICATION, Misspelt.class))).contains("Misspelt.add", "#cod");
        assertThat(Apps.refusal(() -> start(APPLICATION, OtherColumn.class))).contains("OtherColumn.add", "ITEM(CODE)");
        assertThat(Apps.refusal(() -> start(APPLICATION, Final.class))).contains("Final.add", "cannot be proxied");
    }

    @Test
    void withDatabaseHooksItDoesNothing() {
        try (var app = start("bloom-guard.mode=enforce", Misspelt.class)) {
            assertThat(AopUtils.isAopProxy(app.getBean(Misspelt.class))).isFalse();
        }
    }
}
