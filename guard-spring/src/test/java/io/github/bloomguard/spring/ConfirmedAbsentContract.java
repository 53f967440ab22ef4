package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Keys that pass the filter and find nothing. A deleted key is one that surely does. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConfirmedAbsentContract {
    private ConfigurableApplicationContext app;
    private String url;
    private JdbcTemplate jdbc;
    private Skus skus;
    private Products products;
    private long nextId = 10_000;

    abstract String createDatabase();

    @BeforeAll
    void start() {
        url = createDatabase();
        app = Apps.boot(
                Beans.class,
                "spring.datasource.url=" + url,
                "spring.jpa.hibernate.ddl-auto=create",
                "bloom-guard.initialize-schema=always");
        jdbc = app.getBean(JdbcTemplate.class);
        skus = app.getBean(Skus.class);
        products = app.getBean(Products.class);
        // So many rows that the deletes below cause no rebuild.
        jdbc.update("INSERT INTO product (id, sku, active) SELECT n, 'row' || n, true"
                + " FROM generate_series(1, 5000) AS numbers(n)");
        app.getBean(BloomGuards.class).rebuild("product-sku").join();
    }

    @AfterAll
    void stop() {
        app.close();
    }

    @Test
    void replaysCostFewQueriesAndAnInsertIsFoundAtOnce() {
        List<String> gone =
                IntStream.range(0, 100).mapToObj(n -> deleted("gone" + n)).toList();
        assertThat(Wire.isSoonSparedBy(() -> skus.exists("never100"))).isTrue();
        assertThat(gone).allMatch(key -> Wire.isSoonSparedBy(() -> skus.exists(key)));
        long before = Wire.statements();
        for (int replay = 0; replay < 2_000; replay++) {
            assertThat(skus.exists(gone.get(replay % 100))).isFalse();
        }
        assertThat(Wire.statements() - before).isLessThan(100L);

        insert("gone7", true);
        assertThat(skus.exists("gone7")).isTrue();
    }

    @Test
    void everyKindOfAbsentOutcomeSettlesItsKey() {
        List<String> keys = Stream.of("thrown", "streamed", "listed", "counted")
                .map(this::deleted)
                .toList();
        assertSettles(() -> assertThatThrownBy(() -> skus.require(keys.get(0))).isInstanceOf(Missing.class));
        assertSettles(() -> assertThat(skus.stream(keys.get(1))).isEmpty());
        assertSettles(
                () -> assertThat(products.findBySkuIn(List.of(keys.get(2)))).isEmpty());
        assertSettles(() -> assertThat(products.countBySku(keys.get(3))).isZero());
    }

    @Test
    void aSoftDeletedRowIsNeverCalledAbsent() {
        insert("soft", false);
        assertNeverSettles(
                () -> assertThat(products.findBySkuAndActiveTrue("soft")).isEmpty());
        assertThat(skus.exists("soft")).isTrue();
        jdbc.update("UPDATE product SET active = true WHERE sku = 'soft'");
        assertThat(products.findBySkuAndActiveTrue("soft")).isPresent();
    }

    @Test
    void aKeyIsSettledByTheMethodsOwnComparison() {
        insert("Mixed", false);
        assertSettles(() -> assertThat(skus.exists("MIXED")).isFalse());
        assertNeverSettles(() ->
                assertThat(products.findBySkuIgnoreCaseAndActiveTrue("MIXED")).isEmpty());
        jdbc.update("UPDATE product SET active = true WHERE sku = 'Mixed'");
        assertThat(products.findBySkuIgnoreCaseAndActiveTrue("MIXED")).isPresent();

        String key = deleted("Folded");
        assertSettles(
                () -> assertThat(products.findBySkuIgnoreCaseAndActiveTrue(key)).isEmpty());
        insert("FOLDED", true);
        assertThat(products.findBySkuIgnoreCaseAndActiveTrue(key)).isPresent();
    }

    @Test
    void anUnknownComparisonIsOnlyCounted() {
        String key = deleted("unknown");
        assertNeverSettles(() -> assertThat(products.lowered(key)).isEmpty());
        assertNeverSettles(
                () -> assertThat(products.findBySkuInIgnoreCase(List.of(key))).isEmpty());
    }

    @Test
    void aStatementThatIsNoLookupIsNeitherCountedNorSettled() {
        String key = deleted("pattern");
        long before = status(app).foundNothing();
        assertThat(Wire.isAlwaysUsedBy(
                        () -> assertThat(skus.existsInAnyCase(key)).isFalse()))
                .isTrue();
        assertThat(status(app).foundNothing()).isEqualTo(before);
    }

    @Test
    void aCollectionReportsAFewKeysAndOnlyIfItFoundNothing() {
        List<String> gone =
                IntStream.range(0, 20).mapToObj(n -> deleted("many" + n)).toList();
        List<String> never = gone.stream().map(key -> "never " + key).toList();
        assertThat(Wire.isSoonSparedBy(() -> products.findBySkuIn(never, Sort.unsorted())))
                .isTrue();
        assertThat(Wire.isSoonSparedBy(() -> skus.stream("never"))).isTrue();
        long before = status(app).foundNothing();
        List<String> mixed =
                Stream.concat(gone.stream().skip(1), Stream.of("row1")).toList();
        assertThat(products.findBySkuIn(mixed)).hasSize(1);
        assertThat(skus.stream("row1")).containsExactly("row1");
        assertThat(status(app).foundNothing()).isEqualTo(before);
        assertThat(products.findBySkuIn(gone)).isEmpty();
        assertThat(status(app).foundNothing()).isEqualTo(before + 8);
    }

    @Test
    void aCallThatItsMethodMayRejectIsNotCountedAsAbsent() {
        long before = count(Verdict.ABSENT);
        assertSoon(
                Verdict.METHOD_RULE,
                () -> assertThatThrownBy(() -> skus.inTransaction("never"))
                        .isInstanceOf(IllegalTransactionStateException.class));
        assertSoon(
                Verdict.METHOD_RULE,
                () -> assertThatThrownBy(() -> products.streamBySku("never"))
                        .isInstanceOf(InvalidDataAccessApiUsageException.class));
        assertSoon(
                Verdict.METHOD_RULE,
                () -> assertThatThrownBy(() -> products.findBySkuIn(List.of("never"), Sort.by("nonsense")))
                        .hasMessageContaining("nonsense"));
        assertThat(count(Verdict.ABSENT)).isEqualTo(before);
    }

    @Test
    void nothingIsSettledWithApplicationHooks() {
        insert("unhooked", true);
        try (var other = Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> {
                        HikariDataSource pool = new HikariDataSource();
                        pool.setJdbcUrl(url);
                        pool.setUsername(app.getBean(HikariDataSource.class).getUsername());
                        pool.setMaximumPoolSize(2);
                        return pool;
                    });
                    context.register(Skus.class);
                },
                "bloom-guard.write-hooks=application")) {
            jdbc.update("DELETE FROM product WHERE sku = 'unhooked'");
            Skus unhooked = other.getBean(Skus.class);
            assertThat(Wire.isSoonSparedBy(() -> unhooked.exists("nowhere"))).isTrue();
            long before = Wire.statements();
            for (int replay = 0; replay < 20; replay++) {
                assertThat(unhooked.exists("unhooked")).isFalse();
            }
            assertThat(Wire.statements()).isEqualTo(before + 20);
            assertThat(status(other).foundNothing()).isEqualTo(20);
        }
    }

    private void assertSettles(Runnable call) {
        long before = status(app).foundNothing();
        assertSoon(Verdict.ABSENT, call);
        assertThat(status(app).foundNothing()).isGreaterThanOrEqualTo(before + 2);
    }

    private void assertNeverSettles(Runnable call) {
        long unparsed = status(app).foundNothing();
        assertThat(Wire.soon(() -> {
                    call.run();
                    return status(app).foundNothing() > unparsed;
                }))
                .isTrue();
        long before = status(app).foundNothing();
        for (int replay = 0; replay < 20; replay++) {
            call.run();
        }
        assertThat(status(app).foundNothing()).isEqualTo(before + 20);
    }

    private void assertSoon(Verdict verdict, Runnable call) {
        long before = count(verdict);
        assertThat(Wire.soon(() -> {
                    call.run();
                    return count(verdict) > before;
                }))
                .as("counts " + verdict)
                .isTrue();
    }

    private long count(Verdict verdict) {
        return status(app).lookups().get(verdict);
    }

    private static GuardStatus status(ApplicationContext context) {
        return context.getBean(BloomGuards.class).status("product-sku").orElseThrow();
    }

    private void insert(String sku, boolean active) {
        jdbc.update("INSERT INTO product (id, sku, active) VALUES (?, ?, ?)", nextId++, sku, active);
        // On PostgreSQL this brings the key into the filter.
        assertThat(skus.exists(sku)).isTrue();
    }

    private String deleted(String sku) {
        insert(sku, true);
        jdbc.update("DELETE FROM product WHERE sku = ?", sku);
        return sku;
    }

    static class Beans {
        @Bean
        Skus skus(DataSource dataSource) {
            return new Skus(dataSource);
        }

        @Bean
        JpaRepositoryFactoryBean<Products, Product, Long> products() {
            return new JpaRepositoryFactoryBean<>(Products.class);
        }
    }

    interface Products extends Repository<Product, Long> {
        @BloomGuarded
        Optional<Product> findBySkuAndActiveTrue(String sku);

        @BloomGuarded
        Optional<Product> findBySkuIgnoreCaseAndActiveTrue(String sku);

        @BloomGuarded
        List<Product> findBySkuIn(List<String> skus);

        @BloomGuarded
        List<Product> findBySkuIn(List<String> skus, Sort sort);

        @BloomGuarded
        List<Product> findBySkuInIgnoreCase(List<String> skus);

        @BloomGuarded
        long countBySku(String sku);

        @BloomGuarded
        Stream<Product> streamBySku(String sku);

        @BloomGuarded(table = "product", column = "sku")
        @Query("select p from Product p where lower(p.sku) = lower(?1)")
        List<Product> lowered(String sku);
    }

    static class Missing extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static class Skus {
        private final JdbcTemplate jdbc;

        Skus(DataSource dataSource) {
            this.jdbc = new JdbcTemplate(dataSource);
        }

        @BloomGuarded(table = "product", column = "sku")
        public boolean exists(String sku) {

            return stream(sku).findAny().isPresent();
        }

        @BloomGuarded(table = "product", column = "sku", ignoreCase = true)
        public boolean existsInAnyCase(String sku) {
            return jdbc.queryForObject("SELECT count(*) > 0 FROM product WHERE sku ILIKE ?", Boolean.class, sku);
        }

        @BloomGuarded(table = "product", column = "sku", orThrow = Missing.class)
        public String require(String sku) {
            return stream(sku).findAny().orElseThrow(Missing::new);
        }

        @BloomGuarded(table = "product", column = "sku")
        public Stream<String> stream(String sku) {
            return jdbc.queryForList("SELECT sku FROM product WHERE sku = ?", String.class, sku).stream();
        }

        @BloomGuarded(table = "product", column = "sku")
        @Transactional(propagation = Propagation.MANDATORY)
        public boolean inTransaction(String sku) {
            return exists(sku);
        }
    }
}
