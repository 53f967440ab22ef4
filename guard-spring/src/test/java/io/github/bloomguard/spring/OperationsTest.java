package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.GuardStatus.State;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.servers.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

class OperationsTest {
    @TempDir
    Path directory;

    static class Mistaken {
        @BloomGuarded(table = "item", column = "code")
        public boolean claims(String code) {
            return code.equals("made up");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "bloom-guard.mode=shadow, bloom-guard.warm-up=blocking",
        "bloom-guard.mode=off, bloom-guard.guards.item-code.mode=Shadow"
    })
    void shadowModeChangesNoResultAndNamesTheMethodThatDiffers(String first, String second) {
        try (var app = Apps.items(Mistaken.class, first, second, "bloom-guard.false-positive-rate=1e-9")) {
            Mistaken bean = app.getBean(Mistaken.class);
            // The first call proves the method, so the other two would have been answered.
            assertThat(bean.claims("no such")).isFalse();
            assertThat(bean.claims("no")).isFalse();
            assertThat(bean.claims("made up")).isTrue();
            GuardStatus status = status(app);
            assertThat(status.mode()).isEqualTo(GuardStatus.Mode.SHADOW);
            assertThat(status.lookups()).containsEntry(Verdict.ABSENT, 2L);
            assertThat(status.methods()).singleElement().satisfies(method -> {
                assertThat(method.name()).contains("Mistaken.claims");
                assertThat(method.shadowDifferences()).isEqualTo(1);
            });
        }
    }

    @Test
    void aBackgroundWarmUpLetsCallsThroughUntilItEnds() throws Exception {
        try (HikariDataSource pool = Apps.itemDatabase();
                Connection writer = pool.getConnection()) {
            // The warm-up has to wait for this transaction.
            writer.setAutoCommit(false);
            writer.createStatement().execute("INSERT INTO item VALUES (2, 'late', 1)");
            try (var app = Apps.small(
                    context -> {
                        context.registerBean(
                                "dataSource",
                                HikariDataSource.class,
                                () -> pool,
                                definition -> definition.setDestroyMethodName(""));
                        context.register(Items.class);
                    },
                    "bloom-guard.warm-up=background")) {
                Items items = app.getBean(Items.class);
                assertThat(status(app).state()).isEqualTo(State.WARMING);
                assertThat(status(app).reason()).contains("being built");
                assertThat(Items.goesThrough(items)).isTrue();
                writer.commit();
                assertThat(app.getBean(BloomGuards.class).awaitReady(Duration.ofSeconds(20)))
                        .isTrue();
                assertThat(Items.isStopped(items)).isTrue();
                assertThat(items.exists("late")).isTrue();
            }
        }
    }

    @Test
    void maxMemoryShrinksTheFilterAndSaysSo() {
        try (var app = Apps.items(Items.class, "bloom-guard.max-memory=8KB")) {
            assertThat(status(app).bytes()).isBetween(1L, 4096L);
            assertThat(status(app).reason()).contains("max-memory (8192 bytes)");
            assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
            assertThat(app.getBean(Items.class).exists("here")).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "max-memory=64, bloom-guard.max-memory",
        "max-memory=900TB, nine tenths of the heap",
        "warm-up=later, later",
        "snapshot-directory=~/filters, user.home"
    })
    void aBadSettingStopsStartUp(String property, String message) {
        assertThat(Apps.refusal(() -> Apps.items(Items.class, "bloom-guard." + property)))
                .contains(message);
    }

    @Test
    void aFileInPlaceOfTheSnapshotDirectoryStopsStartUp() throws Exception {
        Path file = Files.createFile(directory.resolve("file"));
        for (Path path : List.of(file, file.resolve("below"))) {
            assertThat(Apps.refusal(() -> Apps.items(Items.class, "bloom-guard.snapshot-directory=" + path)))
                    .contains("snapshot-directory", path.toString())
                    .containsIgnoringCase("not a directory");
        }
    }

    @Test
    void aRestartLoadsTheSnapshotAndCatchesUp() {
        String url = postgres();
        String snapshots = "bloom-guard.snapshot-directory=" + directory.resolve("new");
        try (var app = start(url, snapshots)) {
            assertThat(status(app).lastRebuild().fromSnapshot()).isFalse();
        }
        new JdbcTemplate(new DriverManagerDataSource(url)).update("INSERT INTO item VALUES (2, 'meanwhile')");
        try (var app = start(url, snapshots)) {
            Items items = app.getBean(Items.class);
            assertThat(status(app).lastRebuild().fromSnapshot()).isTrue();
            assertThat(Items.isStopped(items)).isTrue();
            assertThat(items.exists("here")).isTrue();
            assertThat(items.exists("meanwhile")).isTrue();
        }
    }

    @Test
    void shutdownLeavesNoThreadOrConnection() {
        String url = postgres();
        JdbcTemplate outside = new JdbcTemplate(new DriverManagerDataSource(url));
        String others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                + " AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (var app = start(url)) {
            assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
            assertThat(threadsSince(before)).anyMatch(name -> name.startsWith("bloom-guard"));
            assertThat(outside.queryForObject(others, Integer.class)).isGreaterThan(1);
            var unused = app.getBean(BloomGuards.class).rebuildAll();
        }
        await().pollInSameThread().untilAsserted(() -> {
            // The driver's cleaner is shared by all connections of the JVM.
            assertThat(threadsSince(before))
                    .allMatch(name -> name.matches("PostgreSQL-JDBC.*|awaitility.*|ForkJoinPool.*"));
            assertThat(outside.queryForObject(others, Integer.class)).isZero();
        });
    }

    private static List<String> threadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .toList();
    }

    private static String postgres() {
        String url = PostgresServer.shared().createDatabase();
        new ResourceDatabasePopulator(new ClassPathResource("db/migration/V1__item.sql"))
                .execute(new DriverManagerDataSource(url));
        return url;
    }

    private static ConfigurableApplicationContext start(String url, String... properties) {
        return Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> {
                        HikariDataSource pool = new HikariDataSource();
                        pool.setJdbcUrl(url);
                        pool.setMaximumPoolSize(1);
                        return pool;
                    });
                    context.register(Items.class);
                },
                Stream.concat(
                                Stream.of(properties),
                                Stream.of(
                                        "bloom-guard.initialize-schema=always", "bloom-guard.false-positive-rate=1e-9"))
                        .toArray(String[]::new));
    }

    private static GuardStatus status(ApplicationContext app) {
        return app.getBean(BloomGuards.class).status("item-code").orElseThrow();
    }
}
