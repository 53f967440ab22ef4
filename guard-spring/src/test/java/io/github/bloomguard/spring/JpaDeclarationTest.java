package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.bloomguard.spring.Twins.End;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.FilterType;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.Repository;
import org.springframework.data.util.Streamable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.annotation.Transactional;

class JpaDeclarationTest {
    private static ConfigurableApplicationContext hibernate;
    private static ConfigurableApplicationContext unguarded;

    @BeforeAll
    static void start() {
        hibernate = Apps.hibernate(Apps.Boot.class);
        unguarded = Apps.boot(Apps.Boot.class);
        for (var context : List.of(hibernate, unguarded)) {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.update(
                    "insert into product(id, active, sku, converted, transformed, shelf, bin) values (1, true, 'here', 'HERE', 'here', 1, 2)");
            jdbc.update("insert into card_payment(id) values (1)");
        }
    }

    @AfterAll
    static void stop() {
        hibernate.close();
        unguarded.close();
    }

    interface Products extends Repository<Product, Long> {}

    interface Or extends Products {
        @BloomGuarded(table = "product", column = "sku")
        List<Product> findBySkuOrName(String sku, String name);
    }

    interface Like extends Products {
        @BloomGuarded
        List<Product> findBySkuContaining(String sku);
    }

    interface Not extends Products {
        @BloomGuarded(table = "product", column = "sku")
        List<Product> findBySkuNotAndShelf(String sku, int shelf);
    }

    interface Declared extends Products {
        @BloomGuarded
        @Query("select p from Product p where p.name = ?1")
        List<Product> findBySku(String sku);
    }

    interface NamedQuery extends Products {
        @BloomGuarded
        List<Product> findByName(String name);
    }

    interface Default extends Products {
        @BloomGuarded
        default List<Product> findBySku(String sku) {
            return List.of();
        }
    }

    interface ConvertedIgnoringCase extends Products {
        @BloomGuarded
        List<Product> findByConvertedIgnoreCase(String value);
    }

    interface ConvertedInFunction extends Products {
        @BloomGuarded(table = "product", column = "converted")
        @Query("select p from Product p where lower(p.converted) = lower(?1)")
        List<Product> find(String value);
    }

    interface ConvertedInSql extends Products {
        @BloomGuarded(table = "product", column = "converted")
        @Query(value = "select sku from product p where p.converted = ?1", nativeQuery = true)
        List<String> find(String value);
    }

    interface TwoCollections extends Products {
        @BloomGuarded(column = {"shelf", "bin"})
        List<Product> findByShelfInAndBinIn(List<Integer> shelves, List<Integer> bins);
    }

    interface Scrolls extends Products {
        @BloomGuarded
        Window<Product> findFirst2BySku(String sku, ScrollPosition position);
    }

    interface Transformed extends Products {
        @BloomGuarded
        List<Product> findByTransformed(String value);
    }

    interface Formula extends Products {
        @BloomGuarded
        List<Product> findByShouted(String value);
    }

    interface Narrowed extends Products {
        @BloomGuarded
        List<Product> findByShelf(long shelf);
    }

    interface Spread extends Repository<Product.Payment, Long> {
        @BloomGuarded
        Optional<Product.Payment> findById(Long id);
    }

    interface SpreadInQuery extends Repository<Product.Payment, Long> {
        @BloomGuarded(table = "payment", column = "id")
        @Query("select p from Payment p where p.id = ?1")
        Optional<Product.Payment> find(Long id);
    }

    interface Grouped extends Products {
        @BloomGuarded(table = "product", column = "sku")
        @Query("select count(p) from Product p where p.sku = ?1 group by p.sku")
        Long countGrouped(String sku);
    }

    interface Reference extends JpaRepository<Product, Long> {
        @Override
        @BloomGuarded
        Product getReferenceById(Long id);
    }

    interface Deletes extends Products {
        @BloomGuarded
        List<Product> deleteBySku(String sku);
    }

    interface Updates extends Products {
        @BloomGuarded(table = "product", column = "sku")
        @Modifying
        @Transactional
        @Query("update Product p set p.active = false where p.sku = ?1")
        int retire(String sku);
    }

    interface Aggregate extends Products {
        @BloomGuarded(table = "product", column = "sku")
        @Query("select count(p) from Product p where p.sku = ?1")
        Long total(String sku);
    }

    interface AggregateInOptional extends Products {
        @BloomGuarded(table = "product", column = "sku")
        @Query("select count(p) from Product p where p.sku = ?1")
        Optional<Long> total(String sku);
    }

    interface AggregateInList extends Products {
        @BloomGuarded(table = "product", column = "sku")
        @Query("select sum(p.bin) from Product p where p.sku = ?1")
        List<Long> total(String sku);
    }

    interface NegatedCount extends Products {
        @BloomGuarded(table = "product", column = "sku")
        @Query("select count(p) = 0 from Product p where p.sku = ?1")
        boolean isFree(String sku);
    }

    interface Wrapper extends Products {
        @BloomGuarded
        Streamable<Product> findBySku(String sku);
    }

    interface OtherTable extends Products {
        @BloomGuarded(table = "payment")
        Optional<Product> findById(Long id);
    }

    interface OtherKey extends Products {
        @BloomGuarded(key = "#name")
        List<Product> findBySkuAndName(String sku, String name);
    }

    interface Throws extends Products {
        @BloomGuarded(orThrow = IllegalStateException.class)
        Product findBySku(String sku);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Or.class, "with Or", "Split it"),
                arguments(Like.class, "not an equality", "Is, Equals or In"),
                arguments(Not.class, "no equality on product.sku", "Name a column"),
                arguments(Declared.class, "@Query", "Give table and column"),
                arguments(NamedQuery.class, "named query", "Give table and column"),
                arguments(Default.class, "default method", "Give table and column"),
                arguments(Formula.class, "a formula", "basic attributes"),
                arguments(Spread.class, "several tables", "SINGLE_TABLE"),
                arguments(Reference.class, "does not look a row up", "findById"),
                arguments(Deletes.class, "changes rows", "Remove the annotation"),
                arguments(OtherTable.class, "not payment", "Remove table"),
                arguments(OtherKey.class, "not what the query compares", "Remove key"),
                arguments(Throws.class, "would not throw", "Remove orThrow"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeNamesTheMethodTheCauseAndTheFix(Class<?> repository, String cause, String fix) {
        assertThat(Apps.refusal(() -> Apps.repository(hibernate, repository)))
                .contains(repository.getName() + "." + repository.getDeclaredMethods()[0].getName() + "(", cause, fix);
    }

    /** The call is told whether to ask for the row that exists. */
    private static <T> Arguments started(
            Class<T> repository, BiFunction<T, Boolean, Object> call, End end, String reason) {
        return arguments(repository, call, end, reason);
    }

    private static String text(boolean present) {
        return present ? "here" : "no";
    }

    static Stream<Arguments> unusualQueries() {
        String converted = "convert";
        String result = "a result that the guard cannot make";
        return Stream.of(
                started(
                        ConvertedIgnoringCase.class,
                        (r, p) -> r.findByConvertedIgnoreCase(text(p)),
                        End.AT_STATEMENT,
                        converted),
                started(ConvertedInFunction.class, (r, p) -> r.find(text(p)), End.AT_STATEMENT, converted),
                started(
                        ConvertedInSql.class,
                        (r, p) -> r.find(text(p).toUpperCase(Locale.ROOT)),
                        End.AT_STATEMENT,
                        converted),
                started(
                        TwoCollections.class,
                        (r, p) -> r.findByShelfInAndBinIn(List.of(1, 7), List.of(p ? 2 : 8, 9)),
                        End.AT_STATEMENT,
                        "key"),
                started(
                        Scrolls.class,
                        (r, p) -> r.findFirst2BySku(text(p), ScrollPosition.offset()),
                        End.AT_STATEMENT,
                        result),
                started(Transformed.class, (r, p) -> r.findByTransformed(text(p)), End.AT_STATEMENT, converted),
                started(Narrowed.class, (r, p) -> r.findByShelf(p ? 1 : 7), End.AT_STATEMENT, converted),
                started(SpreadInQuery.class, (r, p) -> r.find(p ? 1L : 7L), End.AT_DATABASE, "no lookup"),
                started(Grouped.class, (r, p) -> r.countGrouped(text(p)), End.BEFORE_CACHE, ""),
                started(Updates.class, (r, p) -> r.retire(text(p)), End.AT_DATABASE, "no lookup"),
                started(Aggregate.class, (r, p) -> r.total(text(p)), End.BEFORE_CACHE, ""),
                started(AggregateInOptional.class, (r, p) -> r.total(text(p)), End.AT_STATEMENT, result),
                started(AggregateInList.class, (r, p) -> r.total(text(p)), End.AT_DATABASE, ""),
                started(NegatedCount.class, (r, p) -> r.isFree(text(p)), End.AT_DATABASE, ""),
                started(Wrapper.class, (r, p) -> r.findBySku(text(p)), End.AT_STATEMENT, result));
    }

    @ParameterizedTest
    @MethodSource("unusualQueries")
    <T> void anUnusualQueryGivesTheUnguardedResult(
            Class<T> type, BiFunction<T, Boolean, Object> call, End end, String reason) {
        try (var twins = new Twins<>(
                type, Apps.repository(hibernate, type), Apps.repository(unguarded, type, "bloom-guard.mode=off"))) {
            Object absent = twins.ends(end, repository -> describe(call.apply(repository, false)));
            assertThat(twins.letsThrough(repository -> describe(call.apply(repository, true))))
                    .isNotEqualTo(absent);
            if (end != End.BEFORE_CACHE) {
                Apps.assertLeftToPlugin(twins.guarded, type.getName() + ".", reason);
            }
        }
    }

    private static String describe(Object result) {
        return String.valueOf(result instanceof Streamable<?> rows ? rows.toList() : result);
    }

    interface BySku {
        @BloomGuarded
        List<Product> findBySku(String sku);
    }

    /** Spring Data finds a fragment's implementation by this suffix. */
    static class BySkuImpl implements BySku {
        @Override
        public List<Product> findBySku(String sku) {
            return List.of();
        }
    }

    interface Composed extends Products, BySku {}

    @EnableJpaRepositories(
            considerNestedRepositories = true,
            includeFilters = @ComponentScan.Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Composed.class))
    static class WithFragment {}

    @Test
    void aFragmentIsNotADerivedQuery() {
        assertThat(Apps.refusal(() -> Apps.boot(WithFragment.class))).contains("findBySku(", "Give table and column");
    }

    public static class Tenants extends AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>
            implements CurrentTenantIdentifierResolver<String> {
        private static final DataSource DATABASE = new DriverManagerDataSource("jdbc:h2:mem:tenants;DB_CLOSE_DELAY=-1");

        @Override
        protected DataSource selectAnyDataSource() {
            return DATABASE;
        }

        @Override
        protected DataSource selectDataSource(String tenant) {
            return DATABASE;
        }

        @Override
        public String resolveCurrentTenantIdentifier() {
            return "one";
        }

        @Override
        public boolean validateExistingCurrentSessions() {
            return false;
        }
    }

    interface BareTable extends Products {
        @BloomGuarded(table = "product", column = "sku")
        @Query("select p from Product p where p.sku = ?1")
        List<Product> find(String sku);
    }

    interface QualifiedTable extends Products {
        @BloomGuarded(table = "shop.product", column = "sku")
        @Query("select p from Product p where p.sku = ?1")
        List<Product> find(String sku);
    }

    @Test
    void aGuardOnANamesakeInAnotherSchemaHidesNoRow() {
        try (var shop = Apps.boot(
                Apps.Boot.class,
                "spring.jpa.properties.hibernate.default_schema=shop",
                "spring.jpa.properties.hibernate.hbm2ddl.create_namespaces=true",
                "bloom-guard.guards.other.table=shop.product",
                "bloom-guard.guards.other.column=public_id")) {
            JdbcTemplate jdbc = shop.getBean(JdbcTemplate.class);
            jdbc.execute("create table public.product(sku varchar(255))");
            jdbc.update("insert into shop.product(id, active, sku) values (1, true, 'here')");

            try (var app = Apps.repository(shop, BareTable.class)) {
                BareTable bare = app.getBean(BareTable.class);
                assertThat(Wire.isAlwaysUsedBy(
                                () -> assertThat(bare.find("none")).isEmpty()))
                        .isTrue();
                assertThat(bare.find("here")).hasSize(1);
                Apps.assertLeftToPlugin(app, "BareTable.find(", "no lookup of this key");
            }
            try (var app = Apps.repository(shop, QualifiedTable.class)) {
                QualifiedTable qualified = app.getBean(QualifiedTable.class);
                assertThat(Wire.isSoonSparedBy(
                                () -> assertThat(qualified.find("none")).isEmpty()))
                        .isTrue();
                assertThat(qualified.find("here")).hasSize(1);
            }
        }
    }

    @Test
    void acceptsABareTableThatAnEntityMapsInTheConnectionsSchema() {
        try (var shop = Apps.hibernate(Apps.Boot.class, "spring.jpa.properties.hibernate.default_schema=public");
                var app = Apps.repository(shop, BareTable.class)) {
            assertThat(Apps.guardNames(app)).contains("product-sku");
            assertThat(Wire.isSoonSparedBy(() -> app.getBean(BareTable.class).find("no")))
                    .isTrue();
        }
    }

    interface ById extends Products {
        @BloomGuarded
        Optional<Product> findById(Long id);
    }

    @Test
    void aTenantsRowIsFoundThoughTheGuardedPoolLacksIt() {
        try (var tenants = Apps.hibernate(
                        Apps.Boot.class,
                        "spring.sql.init.schema-locations=classpath:empty-product.sql",
                        "spring.jpa.hibernate.ddl-auto=create",
                        "spring.jpa.properties.hibernate.multi_tenant_connection_provider=" + Tenants.class.getName(),
                        "spring.jpa.properties.hibernate.tenant_identifier_resolver=" + Tenants.class.getName());
                var app = Apps.repository(tenants, ById.class)) {
            new JdbcTemplate(Tenants.DATABASE).update("insert into product(id, active) values (1, true)");
            ById products = app.getBean(ById.class);
            assertThat(Wire.always(() -> products.findById(7L).isEmpty()
                            && products.findById(1L).isPresent()))
                    .isTrue();
            Apps.assertLeftToPlugin(app, "ById.findById(", "tenant resolver");
        }
    }
}
