package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.spring.strict.NonNullDefaults.Strict;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.LockModeType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.FilterType;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class JpaRepositoryTest {
    private static final UUID PUBLIC_ID = new UUID(1, 2);

    private static ConfigurableApplicationContext guarded;
    private static ConfigurableApplicationContext unguarded;
    private static Twins<Products> twins;
    private static Products products;

    interface Sku {
        String getSku();
    }

    interface Products extends JpaRepository<Product, Long> {
        @Override
        @BloomGuarded
        Optional<Product> findById(Long id);

        @Override
        @BloomGuarded
        boolean existsById(Long id);

        @Override
        @BloomGuarded
        List<Product> findAllById(Iterable<Long> ids);

        @BloomGuarded
        Optional<Product> findBySku(@Nullable String sku);

        @BloomGuarded
        @Cacheable("products")
        Optional<Product> findCachedBySku(String sku);

        @BloomGuarded
        @Nullable
        Product getBySku(String sku);

        @BloomGuarded
        <T> @Nullable T readBySku(Class<T> type, String sku);

        @BloomGuarded
        boolean existsBySku(String sku);

        @BloomGuarded
        int countBySku(String sku);

        @BloomGuarded
        Set<Product> findSetBySku(String sku);

        @BloomGuarded
        Page<Product> findPageBySku(String sku, Pageable pageable);

        @BloomGuarded
        Slice<Product> findSliceBySku(Pageable pageable, String sku);

        @BloomGuarded
        Stream<Product> streamBySku(String sku);

        @BloomGuarded
        CompletableFuture<Product> findLaterBySku(String sku);

        @BloomGuarded
        List<Product> findBySkuIn(Collection<String> skus);

        @BloomGuarded
        Iterable<Product> findAllBySkuIn(String... skus);

        @BloomGuarded
        Optional<Product> findByShelfBetweenAndActiveTrueAndSku(int low, int high, String sku);

        @BloomGuarded
        Optional<Product> findByShelfAndBin(int shelf, int bin);

        @BloomGuarded
        Optional<Product> readByBinAndShelf(int bin, int shelf);

        @BloomGuarded(column = "SHELF")
        List<Product> findBySkuAndShelf(String sku, int shelf);

        @BloomGuarded
        Optional<Product> findByPublicId(UUID id);

        @BloomGuarded
        Optional<Product> findByMakerMakerCode(String code);

        @BloomGuarded
        Optional<Product> findByQuoted(String quoted);

        @BloomGuarded(table = "public.Product", column = "sku")
        @Query("select p from Product p where p.sku = ?1")
        @Nullable
        Product lookUp(String sku);

        @BloomGuarded(table = "product", column = "sku")
        @Query("select count(p) from Product p where p.sku = ?1")
        long countMatching(String sku);

        @BloomGuarded(table = "product", column = "sku")
        @Query("select p.active from Product p where p.sku = ?1")
        @Nullable
        Boolean isActive(String sku);

        @BloomGuarded(table = "product", column = "sku")
        @Query("select count(p) > 0 from Product p where p.sku = ?1")
        boolean isTaken(String sku);

        @BloomGuarded(table = "product", column = "sku")
        @Query("select count(p) from Product p where p.sku = ?1 group by p.shelf")
        List<Long> perShelf(String sku);

        @BloomGuarded(table = "product", column = "sku")
        @Query("select p from Product p where p.sku = ?1")
        List<Product> sorted(String sku, Sort sort);

        @BloomGuarded
        @Lock(LockModeType.PESSIMISTIC_WRITE)
        Optional<Product> findLockedBySku(String sku);

        @BloomGuarded
        @Transactional(propagation = Propagation.MANDATORY)
        Optional<Product> findInsideBySku(String sku);

        @BloomGuarded
        @Transactional(propagation = Propagation.NEVER)
        Optional<Product> findOutsideBySku(String sku);

        @BloomGuarded(table = "product", column = "sku")
        default Optional<String> skuOf(String sku) {
            return findBySku(sku).map(product -> product.sku);
        }
    }

    @EnableCaching
    @EnableJpaRepositories(
            considerNestedRepositories = true,
            includeFilters =
                    @ComponentScan.Filter(
                            type = FilterType.ASSIGNABLE_TYPE,
                            classes = {Products.class, Strict.class}))
    static class Shop {}

    @BeforeAll
    static void start() {
        guarded = Apps.boot(Shop.class);
        unguarded = Apps.boot(Shop.class, "bloom-guard.mode=off");
        for (ConfigurableApplicationContext context : List.of(guarded, unguarded)) {
            Product product = new Product("here");
            product.shelf = 1;
            product.bin = 2;
            product.publicId = PUBLIC_ID;
            product.maker = new Product.Maker("here");
            product.quoted = "here";
            context.getBean(Products.class).save(product);
        }
        twins = new Twins<>(Products.class, guarded, unguarded);
        products = twins.bean();
    }

    @AfterAll
    static void stop() {
        twins.close();
    }

    record Probe(Products products, String sku, long id, int shelf, UUID publicId) {}

    static Stream<Named<Function<Probe, Object>>> finders() {
        Pageable page = PageRequest.of(0, 7, Sort.by("name", "maker.makerCode", "id"));
        return Stream.of(
                Named.of("findById", p -> p.products.findById(p.id)),
                Named.of("findById by its supertype", p -> ((CrudRepository<Product, Long>) p.products).findById(p.id)),
                Named.of("existsById", p -> p.products.existsById(p.id)),
                Named.of("findAllById", p -> p.products.findAllById(List.of(p.id, -5L))),
                Named.of("Optional", p -> p.products.findBySku(p.sku)),
                Named.of("entity", p -> p.products.getBySku(p.sku)),
                Named.of(
                        "projection",
                        p -> Optional.ofNullable(p.products.readBySku(Sku.class, p.sku))
                                .map(Sku::getSku)),
                Named.of("exists", p -> p.products.existsBySku(p.sku)),
                Named.of("count", p -> p.products.countBySku(p.sku)),
                Named.of("Set", p -> p.products.findSetBySku(p.sku)),
                Named.of("Page", p -> describe(p.products.findPageBySku(p.sku, page))),
                Named.of("Slice", p -> describe(p.products.findSliceBySku(page, p.sku))),
                Named.of("future", p -> p.products.findLaterBySku(p.sku).join()),
                Named.of("In", p -> p.products.findBySkuIn(Set.of(p.sku, "gone"))),
                Named.of("In with varargs", p -> p.products.findAllBySkuIn("gone", p.sku)),
                Named.of("unique part last", p -> p.products.findByShelfBetweenAndActiveTrueAndSku(0, 9, p.sku)),
                Named.of("composite", p -> p.products.findByShelfAndBin(p.shelf, 2)),
                Named.of("composite reversed", p -> p.products.readByBinAndShelf(2, p.shelf)),
                Named.of("chosen column", p -> p.products.findBySkuAndShelf("here", p.shelf)),
                Named.of("UUID", p -> p.products.findByPublicId(p.publicId)),
                Named.of("embedded", p -> p.products.findByMakerMakerCode(p.sku)),
                Named.of("quoted column", p -> p.products.findByQuoted(p.sku)),
                Named.of("@Query", p -> p.products.lookUp(p.sku)),
                Named.of("@Query count", p -> p.products.countMatching(p.sku)),
                Named.of("@Query of a column", p -> p.products.isActive(p.sku)),
                Named.of("@Query of existence", p -> p.products.isTaken(p.sku)),
                Named.of("@Query of groups", p -> p.products.perShelf(p.sku)),
                Named.of("@Query with a sort", p -> p.products.sorted(p.sku, Sort.by("name"))),
                Named.of("NEVER", p -> p.products.findOutsideBySku(p.sku)),
                Named.of("default method", p -> p.products.skuOf(p.sku)));
    }

    @ParameterizedTest
    @MethodSource("finders")
    void givesTheUnguardedResultAndSendsNoSqlForAnAbsentKey(Function<Probe, Object> finder) {
        Function<Products, Object> present = on -> String.valueOf(finder.apply(new Probe(on, "here", 1, 1, PUBLIC_ID)));
        Function<Products, Object> absent =
                on -> String.valueOf(finder.apply(new Probe(on, "no", 404, 8, new UUID(3, 4))));

        Object nothing = twins.stops(absent);
        assertThat(twins.letsThrough(present)).isNotEqualTo(nothing);
    }

    @Test
    void aLockingReadGoesThrough() {
        for (String sku : List.of("no", "here")) {
            twins.letsThrough(on ->
                    transactionOf(on).execute(status -> on.findLockedBySku(sku).toString()));
        }
        Apps.assertLeftToPlugin(guarded, "findLockedBySku(", "locking read");
    }

    static Stream<Named<Function<Products, Object>>> rejectedCalls() {
        return Stream.of(
                Named.of("@Lock outside a transaction", on -> on.findLockedBySku("no")),
                Named.of("MANDATORY outside one", on -> on.findInsideBySku("no")),
                Named.of("NEVER inside one", on -> transactionOf(on).execute(status -> on.findOutsideBySku("no"))),
                Named.of("unknown sort", on -> on.findPageBySku("no", PageRequest.of(0, 5, Sort.by("nope")))),
                Named.of("unknown sort of a @Query", on -> on.sorted("no", Sort.by("nope"))));
    }

    @ParameterizedTest
    @MethodSource("rejectedCalls")
    void anAbsentKeyHidesNoException(Function<Products, Object> call) {
        twins.stopsAtStatement(on -> transactionOf(on).execute(status -> on.findInsideBySku("no")));
        twins.stops(on -> on.findOutsideBySku("no"));
        twins.stops(on -> on.findPageBySku("no", PageRequest.of(0, 5, Sort.by("name"))));
        twins.stops(on -> on.sorted("no", Sort.by("name")));

        assertThat(outcome(() -> call.apply(products)))
                .endsWith("Exception")
                .isEqualTo(outcome(() -> call.apply(unguarded.getBean(Products.class))));
    }

    @Test
    void aSessionThatOutlivesATransactionDoesNotKeepItsIsolation() {
        EntityManagerFactory factory = guarded.getBean(EntityManagerFactory.class);
        try (EntityManager session = factory.createEntityManager()) {
            TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(session));
            long before = Wire.statements();
            TransactionTemplate transaction = transaction();
            transaction.execute(status -> products.existsBySku("no"));
            assertThat(Wire.statements()).isEqualTo(before);

            transaction.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
            transaction.executeWithoutResult(status -> {
                assertThat(products.existsBySku("here")).isTrue();
                assertThat(products.existsBySku("no")).isFalse();
            });
            assertThat(Wire.statements()).isEqualTo(before + 2);
        } finally {
            TransactionSynchronizationManager.unbindResource(factory);
        }
    }

    @Test
    void methodsOnTheSameColumnsShareAGuard() {
        assertThat(Apps.guardNames(guarded))
                .containsExactly(
                        "product-id",
                        "product-maker_code",
                        "product-order",
                        "product-public_id",
                        "product-shelf",
                        "product-shelf-bin",
                        "product-sku");
        assertThat(Apps.guardNames(unguarded)).isEmpty();
    }

    @Test
    void anAbsentKeyNeverReachesTheCache() {
        twins.stops(on -> on.findCachedBySku("no"));
        products.findCachedBySku("here");

        var cache = guarded.getBean(CacheManager.class).getCache("products");
        assertThat(cache.get("no")).isNull();
        assertThat(cache.get("here")).isNotNull();
    }

    @Test
    void throwsAsTheRepositoryDoesWhereNullIsNotAllowed() {
        assertThatThrownBy(() -> unguarded.getBean(Strict.class).getBySku("no"))
                .isInstanceOf(EmptyResultDataAccessException.class);
        long before = Wire.statements();
        assertThatThrownBy(() -> guarded.getBean(Strict.class).getBySku("no"))
                .isInstanceOf(EmptyResultDataAccessException.class);
        assertThat(Wire.statements()).isEqualTo(before);
    }

    @Test
    void aStreamStillNeedsATransaction() {
        assertThatThrownBy(() -> products.streamBySku("no")).isInstanceOf(InvalidDataAccessApiUsageException.class);
        assertThat(twins.stopsAtStatement(on ->
                        transactionOf(on).execute(status -> on.streamBySku("no").count())))
                .isEqualTo(0L);
    }

    @Test
    void aNullKeyIsPassedOn() {
        twins.letsThrough(on -> on.findBySku(null));
        twins.stopsAtStatement(on -> on.findBySkuIn(Arrays.asList("no", null)));
        twins.letsThrough(on -> on.findBySkuIn(Arrays.asList("here", null)).toString());
    }

    @Test
    @SuppressWarnings("StreamToIterable")
    void aOneShotIterableReachesTheRepositoryWhole() {
        Iterable<Long> once = Stream.of(1L, -1L)::iterator;
        Iterable<Long> control = Stream.of(1L, -1L)::iterator;
        assertThat(outcome(() -> products.findAllById(once)))
                .isEqualTo(outcome(() -> unguarded.getBean(Products.class).findAllById(control)));
    }

    @Test
    void aTransactionFindsWhatItHasNotFlushed() {
        transaction().executeWithoutResult(status -> {
            assertThat(products.findBySku("unflushed")).isEmpty();
            Product product = products.save(new Product("unflushed"));
            assertThat(products.findBySku("unflushed")).isPresent();
            product.sku = "renamed";
            assertThat(products.findBySku("renamed")).isPresent();
            status.setRollbackOnly();
        });
    }

    @Test
    void aSessionBoundWithoutATransactionFindsWhatItHolds() {
        EntityManagerFactory factory = guarded.getBean(EntityManagerFactory.class);
        try (EntityManager session = factory.createEntityManager()) {
            TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(session));
            long before = Wire.statements();
            assertThat(products.findBySku("no")).isEmpty();
            assertThat(Wire.statements()).isEqualTo(before);

            Product product = new Product("in-view");
            session.persist(product);
            assertThat(products.existsBySku("no")).isFalse();
            assertThat(products.findById(product.id)).containsSame(product);
        } finally {
            TransactionSynchronizationManager.unbindResource(factory);
        }
    }

    @Test
    void anOlderSnapshotStillFindsADeletedRow() {
        products.save(new Product("doomed"));
        TransactionTemplate snapshot = transaction();
        snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        snapshot.executeWithoutResult(status -> {
            assertThat(products.existsBySku("doomed")).isTrue();
            CompletableFuture.runAsync(() ->
                            guarded.getBean(JdbcTemplate.class).update("delete from product where sku = 'doomed'"))
                    .join();
            guarded.getBean(BloomGuards.class).rebuild("product-sku").join();
            assertThat(products.existsBySku("doomed")).isTrue();
        });
        assertThat(products.existsBySku("doomed")).isFalse();
    }

    private static String outcome(Callable<?> call) {
        try {
            return String.valueOf(call.call());
        } catch (Exception e) {
            return e.getClass().getName();
        }
    }

    private static List<Object> describe(Slice<Product> slice) {
        return List.of(slice.getClass(), slice.getContent(), slice.getPageable(), slice.hasNext(), slice.toString());
    }

    private static TransactionTemplate transaction() {
        return new TransactionTemplate(guarded.getBean(PlatformTransactionManager.class));
    }

    private static TransactionTemplate transactionOf(Products on) {
        return new TransactionTemplate(
                (on == products ? guarded : unguarded).getBean(PlatformTransactionManager.class));
    }
}
