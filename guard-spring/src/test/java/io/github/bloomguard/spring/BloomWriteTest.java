package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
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
            assertThat(app.getBean(Items.class).exists("early")).isTrue();
            assertThat(Items.goesThrough(app.getBean(Items.class))).isFalse();
            assertThat(new JdbcTemplate(app.getBean(DataSource.class))
                            .queryForList("SELECT * FROM information_schema.triggers"))
                    .isEmpty();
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
