package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

class StartUpTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring.flyway.enabled=true",
                "spring.sql.init.schema-locations=classpath:db/migration/V1__item.sql"
            })
    void warmsUpAfterTheSchemaIsMadeEvenWhenBeansAreLazy(String schema) throws InterruptedException {
        try (var app = Apps.boot(Items.class, schema, "spring.main.lazy-initialization=true")) {
            assertThat(app.getBean(BloomGuards.class).awaitReady(Duration.ZERO)).isTrue();
            assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
            assertThat(app.getBean(Items.class).exists("here")).isTrue();
        }
    }

    @Nested
    @SpringBootTest(
            classes = {Apps.Boot.class, JpaRepositoryTest.Shop.class, Items.class},
            properties = "bloom-guard.guards.item-code.false-positive-rate=0.01")
    @DirtiesContext
    class WithMocks {
        @MockitoBean
        JpaRepositoryTest.Products products;

        @MockitoBean
        Items items;

        @Test
        void leavesThemUnguarded() {
            when(products.existsBySku("no")).thenReturn(true);
            when(items.exists("no")).thenReturn(true);
            assertThat(products.existsBySku("no")).isTrue();
            assertThat(items.exists("no")).isTrue();
        }
    }

    @Nested
    @SpringBootTest(
            classes = {Apps.Boot.class, JpaRepositoryTest.Shop.class, Items.class},
            properties = "spring.sql.init.schema-locations=classpath:db/migration/V1__item.sql")
    @DirtiesContext
    class WithSpies {
        @MockitoSpyBean
        JpaRepositoryTest.Products products;

        @MockitoSpyBean
        Items items;

        @Test
        void leavesThemUnguarded() {
            assertThat(products.existsBySku("no")).isFalse();
            verify(products).existsBySku("no");
            assertThat(Wire.always(() -> Items.runs(items))).isTrue();
        }
    }

    @Import(Items.class)
    static class CallsEarly {
        @Bean
        SmartInitializingSingleton early(Items items) {
            return () -> items.exists("no");
        }
    }

    @Test
    void callsDuringStartUpGoThrough() {
        try (var app = Apps.items(CallsEarly.class)) {
            assertThat(app.getBean(Items.class).calls()).isOne();
        }
    }

    @Test
    void aRestartedContextKnowsWhatWasWrittenWhileItWasStopped() {
        try (var app = Apps.items(Items.class)) {
            Items items = app.getBean(Items.class);
            assertThat(Items.isStopped(items)).isTrue();
            app.stop();
            new JdbcTemplate(app.getBean(DataSource.class)).update("insert into item values (2, 'meanwhile', 1)");
            assertThat(items.exists("meanwhile")).isTrue();
            app.start();
            assertThat(Items.isStopped(items)).isTrue();
            assertThat(items.exists("meanwhile")).isTrue();
        }
    }

    static class FailsToStart implements SmartLifecycle {
        @Override
        public void start() {
            throw new IllegalStateException("port in use");
        }

        @Override
        public void stop() {}

        @Override
        public boolean isRunning() {
            return false;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void leavesNoTriggerInAFileDatabase(boolean failing, @TempDir Path directory) {
        String url = "jdbc:h2:" + directory.resolve("items");
        Throwable failure = catchThrowable(() -> Apps.small(context -> {
                    context.registerBean("dataSource", HikariDataSource.class, () -> Apps.itemDatabaseAt(url));
                    context.register(
                            failing ? new Class<?>[] {Items.class, FailsToStart.class} : new Class<?>[] {Items.class});
                })
                .close());

        assertThat(failure != null).isEqualTo(failing);
        assertThat(new JdbcTemplate(new DriverManagerDataSource(url, "sa", ""))
                        .queryForList("select trigger_name from information_schema.triggers"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bloom-guard.mode=off",
                "bloom-guard.mode=false",
                "bloom-guard.guards.item-code.mode=OFF",
                "bloom-guard.guards.itemcode.mode=off"
            })
    void aGuardThatIsOffInstallsNothing(String property) {
        try (var app = Apps.items(Items.class, property)) {
            assertThat(Items.goesThrough(app.getBean(Items.class))).isTrue();
            assertThat(new JdbcTemplate(app.getBean(DataSource.class))
                            .queryForList("select * from information_schema.triggers"))
                    .isEmpty();
        }
    }

    @Test
    void anEnvironmentVariableCanNameAGuard() {
        var variables = new SystemEnvironmentPropertySource(
                "test-systemEnvironment", Map.of("BLOOMGUARD_GUARDS_ITEMCODE_MODE", "off"));
        try (var app = Apps.small(context -> {
            context.getEnvironment().getPropertySources().addFirst(variables);
            context.registerBean("dataSource", HikariDataSource.class, Apps::itemDatabase);
            context.register(Items.class);
        })) {
            assertThat(Items.goesThrough(app.getBean(Items.class))).isTrue();
        }
    }

    @Test
    void aGuardsOwnSettingsWin() {
        try (var app = Apps.items(
                Items.class,
                "bloom-guard.mode=off",
                "bloom-guard.false-positive-rate=0.05",
                "bloom-guard.guards.item-code.mode=enforce",
                "bloom-guard.guards.item-code.false-positive-rate=0.0001")) {
            assertThat(app.getBean(BloomGuards.class)
                            .status("ITEM-code")
                            .orElseThrow()
                            .targetFalsePositiveRate())
                    .isEqualTo(0.0001);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "bloom-guard.mode=sometimes, sometimes",
        "bloom-guard.false-positive-rate=2, bloom-guard.false-positive-rate",
        "bloom-guard.guards.item-code.false-positive-rate=0, item-code.false-positive-rate",
        "bloom-guard.false-positve-rate=0.1, false-positve-rate",
        "bloom-guard.guards.item-code.mood=off, mood",
        "bloom-guard.guards.item-kode.mode=off, Use one of [item-code]",
        "bloom-guard.initialize-schema=never, Items.exists("
    })
    void aBadSettingStopsStartUp(String property, String message) {
        assertThat(Apps.refusal(() -> Apps.items(Items.class, property))).contains(message);
    }

    @Test
    void anApplicationWithoutGuardsNeedsNoDatabase() {
        try (var app = Apps.small(context -> {})) {
            assertThat(Apps.guardNames(app)).isEmpty();
        }
    }
}
