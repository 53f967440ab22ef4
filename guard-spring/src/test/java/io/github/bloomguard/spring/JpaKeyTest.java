package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.bloomguard.library.Library;
import io.github.bloomguard.library.Library.Author;
import io.github.bloomguard.library.Library.Isbn;
import io.github.bloomguard.library.Library.Loan;
import io.github.bloomguard.library.Library.LoanId;
import io.github.bloomguard.library.Library.Novel;
import io.github.bloomguard.library.Library.Place;
import io.github.bloomguard.library.Library.Slot;
import io.github.bloomguard.servers.PostgresServer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.query.Param;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

class JpaKeyTest {
    interface Novels extends Repository<Novel, Long> {
        @BloomGuarded
        boolean existsByNamed(DayOfWeek key);

        @BloomGuarded
        boolean existsByNumbered(DayOfWeek key);

        @BloomGuarded
        boolean existsByIssued(Month key);

        @BloomGuarded
        boolean existsByIsbn(Isbn key);

        @BloomGuarded
        boolean existsByCode(String key);

        @BloomGuarded
        boolean existsByTextToken(UUID key);

        @BloomGuarded
        boolean existsByBinaryToken(UUID key);

        @BloomGuarded
        boolean existsByPrice(BigDecimal key);

        @BloomGuarded
        boolean existsByPrinted(LocalDate key);

        @BloomGuarded
        boolean existsByDigest(byte[] key);

        @BloomGuarded
        boolean existsByGrade(char key);

        @BloomGuarded
        boolean existsByPlace(Place key);

        @BloomGuarded
        boolean existsByPlaceShelf(String key);

        @BloomGuarded
        boolean existsByAuthorId(long key);

        @BloomGuarded
        boolean existsByAuthor_Id(Long key);

        @BloomGuarded
        Page<Novel> findByAuthorId(long key, Pageable page);

        @BloomGuarded(column = "author_id")
        List<Novel> findByAuthorIdAndHero(long key, String hero);

        @BloomGuarded(table = "book", column = "author_id")
        @Query("select n from Novel n where n.author.id = ?1")
        List<Novel> writtenBy(long key);

        @BloomGuarded
        boolean existsByHero(String key);

        @BloomGuarded
        boolean existsById(Long key);

        @BloomGuarded
        boolean existsByTitle(String key);

        @BloomGuarded
        boolean existsByTitleIgnoreCase(String key);

        @BloomGuarded
        boolean existsBySubtitleInIgnoreCase(List<String> key);

        @BloomGuarded
        boolean existsByIsbnIn(List<Isbn> key);

        @BloomGuarded
        boolean existsBySecret(String secret);

        @BloomGuarded
        boolean existsBySubtitleAndNamedAllIgnoreCase(String subtitle, DayOfWeek named);

        @BloomGuarded
        boolean existsByTitleAndIsbn(String title, Isbn isbn);

        @BloomGuarded
        boolean existsByTitleAndIsbnNot(String title, Isbn isbn);

        @BloomGuarded(column = {"room_no", "shelf"})
        boolean existsByPlaceRoomAndPlaceShelfIn(int room, String... shelves);

        @BloomGuarded(table = "book", column = "code")
        @Query("select count(n) > 0 from Novel n where n.code = :code")
        boolean hasCode(@Param("code") String code);

        @BloomGuarded(table = "book", column = "numbered")
        @Query("select count(n) > 0 from Novel n where n.numbered in ?1")
        boolean hasDay(List<DayOfWeek> days);

        @BloomGuarded(table = "author", column = "name")
        @Query("select count(a) > 0 from Author a where LOWER (a.name) = lower(?1)")
        boolean hasAuthor(String name);

        @BloomGuarded(table = "book", column = "text_token")
        @Query("select count(n) > 0 from Novel n where n.textToken = ?1")
        boolean hasToken(UUID token);

        @BloomGuarded
        Optional<Titled> findFirstByHero(String hero);

        @BloomGuarded
        List<Heading> findDistinctTop2ByHero(String hero);

        @BloomGuarded
        <T> Optional<T> findByHero(String hero, Class<T> type);
    }

    interface Titled {
        String getTitle();
    }

    public record Heading(String title) {}

    interface Slots extends Repository<Slot, Place> {
        @BloomGuarded
        Optional<Slot> findById(Place id);

        @BloomGuarded
        boolean existsById(Place id);

        @BloomGuarded
        List<Slot> findAllById(Iterable<Place> ids);

        @BloomGuarded
        boolean existsByIdShelf(String shelf);
    }

    interface Loans extends Repository<Loan, LoanId> {
        @BloomGuarded
        Optional<Loan> findById(LoanId id);

        @BloomGuarded
        boolean existsById(LoanId id);

        @BloomGuarded
        List<Loan> findAllById(Iterable<LoanId> ids);

        @BloomGuarded
        boolean existsByReader(long reader);
    }

    static class Items {
        private final EntityManager entities;

        Items(EntityManagerFactory factory) {
            entities = SharedEntityManagerCreator.createSharedEntityManager(factory);
        }

        @BloomGuarded(table = "loan", column = "item", ignoreCase = true)
        public boolean isLent(String item) {
            return !entities.createQuery("from Loan l where upper(l.item) = upper(?1)", Loan.class)
                    .setParameter(1, item)
                    .getResultList()
                    .isEmpty();
        }
    }

    static class Beans {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(
                DataSource dataSource, @Value("${spring.datasource.url}") String url) {
            var factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(dataSource);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setPackagesToScan(Library.class.getPackageName());
            factory.setJpaPropertyMap(Map.of(
                    "hibernate.type.prefer_native_enum_types",
                    url.contains("postgresql"),
                    "hibernate.hbm2ddl.auto",
                    "create",
                    "hibernate.physical_naming_strategy",
                    "org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy"));
            return factory;
        }

        @Bean
        Items items(EntityManagerFactory factory) {
            return new Items(factory);
        }

        @Bean
        JpaRepositoryFactoryBean<Novels, Novel, Long> novels() {
            return new JpaRepositoryFactoryBean<>(Novels.class);
        }

        @Bean
        JpaRepositoryFactoryBean<Slots, Slot, Place> slots() {
            return new JpaRepositoryFactoryBean<>(Slots.class);
        }

        @Bean
        JpaRepositoryFactoryBean<Loans, Loan, LoanId> loans() {
            return new JpaRepositoryFactoryBean<>(Loans.class);
        }
    }

    interface ByEntity extends Repository<Novel, Long> {
        @BloomGuarded
        boolean existsByAuthor(Author author);
    }

    interface ByJoin extends Repository<Novel, Long> {
        @BloomGuarded
        boolean existsByAuthorName(String name);
    }

    interface ByCode extends Repository<Novel, Long> {
        @BloomGuarded
        boolean existsByCode(String code);
    }

    static class Advised {
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static Advisor tenant() {
            var advisor = new NameMatchMethodPointcutAdvisor((MethodInterceptor) call -> call.proceed());
            advisor.setMappedName("existsByCode");
            return advisor;
        }

        @Bean
        JpaRepositoryFactoryBean<ByCode, Novel, Long> byCode(EntityManagerFactory entities) {
            var factory = new JpaRepositoryFactoryBean<ByCode, Novel, Long>(ByCode.class);
            factory.setEntityManager(SharedEntityManagerCreator.createSharedEntityManager(entities));
            return factory;
        }
    }

    @Nested
    class OnH2 extends Keys {
        @Override
        String url() {
            return "jdbc:h2:mem:" + UUID.randomUUID();
        }

        @Test
        void aConverterThatInnerAdviceCouldAffectIsLeftToThePlugin() {
            try (var child = Apps.small(context -> {
                context.setParent(app);
                context.register(Advised.class);
            })) {
                ByCode novels = child.getBean(ByCode.class);
                assertStops(() -> novels.existsByCode("p-a"));
                assertThat(novels.existsByCode("a")).isTrue();
                Apps.assertLeftToPlugin(child, "existsByCode(", "converted");
            }
        }

        @Test
        void anEntityAsTheKeyIsLeftToThePlugin() {
            Author unknown = new Author();
            unknown.id = 8L;
            try (var child = Apps.repository(app, ByEntity.class)) {
                ByEntity novels = child.getBean(ByEntity.class);
                assertStops(() -> novels.existsByAuthor(unknown));
                assertThat(novels.existsByAuthor(new Author())).isTrue();
                Apps.assertLeftToPlugin(child, "existsByAuthor(", "converted");
            }
        }

        @Test
        void refusesAnotherTablesColumnAsTheKey() {
            assertThat(Apps.refusal(() -> Apps.repository(app, ByJoin.class)))
                    .contains("existsByAuthorName(", "another entity's table");
        }
    }

    @Nested
    class OnPostgres extends Keys {
        @Override
        String url() {
            return PostgresServer.shared().createDatabase();
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Keys {
        ConfigurableApplicationContext app;
        private SessionFactory sessions;
        private Novels novels;

        abstract String url();

        @BeforeAll
        void start() {
            app = Apps.boot(
                    Beans.class,
                    "spring.datasource.url=" + url(),
                    "spring.data.jpa.repositories.enabled=false",
                    "bloom-guard.initialize-schema=always");
            sessions = app.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
            novels = app.getBean(Novels.class);
            sessions.inTransaction(session -> {
                Novel novel = new Novel();
                novel.author = new Author();
                Stream.of(novel.author, novel, new Slot(), new Loan()).forEach(session::persist);
            });
        }

        @AfterAll
        void stop() {
            app.close();
        }

        static void assertStops(BooleanSupplier absent) {
            assertThat(Wire.isSoonSparedBy(
                            () -> assertThat(absent.getAsBoolean()).isFalse()))
                    .as("is stopped")
                    .isTrue();
        }

        private DynamicTest key(String name, BooleanSupplier present, BooleanSupplier absent) {
            return dynamicTest(name, () -> {
                assertAll(name, () -> assertStops(absent));
                assertThat(present.getAsBoolean()).as(name).isTrue();
            });
        }

        @TestFactory
        Stream<DynamicTest> findsThePresentKeyAndStopsTheAbsentOne() {
            Slots slots = app.getBean(Slots.class);
            Loans loans = app.getBean(Loans.class);
            Items items = app.getBean(Items.class);
            Place place = new Place(3, "b");
            Place nowhere = new Place(3, "c");
            LoanId loan = new LoanId(5, "x");
            Pageable page = PageRequest.of(0, 5);
            LoanId none = new LoanId(6, "x");
            return Stream.of(
                    key(
                            "Named",
                            () -> novels.existsByNamed(DayOfWeek.FRIDAY),
                            () -> novels.existsByNamed(DayOfWeek.MONDAY)),
                    key(
                            "Numbered",
                            () -> novels.existsByNumbered(DayOfWeek.FRIDAY),
                            () -> novels.existsByNumbered(DayOfWeek.MONDAY)),
                    key("Issued", () -> novels.existsByIssued(Month.MAY), () -> novels.existsByIssued(Month.JUNE)),
                    key("Isbn", () -> novels.existsByIsbn(new Isbn("01")), () -> novels.existsByIsbn(new Isbn("2"))),
                    key("Code", () -> novels.existsByCode("a"), () -> novels.existsByCode("p-a")),
                    key(
                            "TextToken",
                            () -> novels.existsByTextToken(Library.TOKEN),
                            () -> novels.existsByTextToken(new UUID(2, 1))),
                    key(
                            "BinaryToken",
                            () -> novels.existsByBinaryToken(Library.TOKEN),
                            () -> novels.existsByBinaryToken(new UUID(2, 1))),
                    key(
                            "Price",
                            () -> novels.existsByPrice(new BigDecimal("2.5")),
                            () -> novels.existsByPrice(new BigDecimal("2.501"))),
                    key(
                            "Printed",
                            () -> novels.existsByPrinted(LocalDate.of(2024, 2, 29)),
                            () -> novels.existsByPrinted(LocalDate.of(2000, 1, 1))),
                    key(
                            "Digest",
                            () -> novels.existsByDigest(new byte[] {1, 2}),
                            () -> novels.existsByDigest(new byte[] {1})),
                    key("Grade", () -> novels.existsByGrade('A'), () -> novels.existsByGrade('B')),
                    key(
                            "Place",
                            () -> novels.existsByPlace(new Place(3, "b")),
                            () -> novels.existsByPlace(new Place(4, "b"))),
                    key("PlaceShelf", () -> novels.existsByPlaceShelf("b"), () -> novels.existsByPlaceShelf("c")),
                    key("AuthorId", () -> novels.existsByAuthorId(7), () -> novels.existsByAuthorId(1)),
                    key("Author_Id", () -> novels.existsByAuthor_Id(7L), () -> novels.existsByAuthor_Id(1L)),
                    key(
                            "AuthorId with a page",
                            () -> novels.findByAuthorId(7, page).hasContent(),
                            () -> novels.findByAuthorId(1, page).hasContent()),
                    key(
                            "AuthorId and more",
                            () -> !novels.findByAuthorIdAndHero(7, "Kim").isEmpty(),
                            () -> !novels.findByAuthorIdAndHero(1, "Kim").isEmpty()),
                    key(
                            "JPQL foreign key",
                            () -> !novels.writtenBy(7).isEmpty(),
                            () -> !novels.writtenBy(1).isEmpty()),
                    key("Hero", () -> novels.existsByHero("Kim"), () -> novels.existsByHero("Tom")),
                    key("Id", () -> novels.existsById(1L), () -> novels.existsById(7L)),
                    key("Title", () -> novels.existsByTitle("Straße"), () -> novels.existsByTitle("Road")),
                    key(
                            "TitleIgnoreCase",
                            () -> novels.existsByTitleIgnoreCase("sTRAßE"),
                            () -> novels.existsByTitleIgnoreCase("Road")),
                    key(
                            "SubtitleInIgnoreCase",
                            () -> novels.existsBySubtitleInIgnoreCase(List.of("no", "sECOND")),
                            () -> novels.existsBySubtitleInIgnoreCase(List.of("no", "Road"))),
                    key(
                            "IsbnIn",
                            () -> novels.existsByIsbnIn(List.of(new Isbn("2"), new Isbn("1"))),
                            () -> novels.existsByIsbnIn(List.of(new Isbn("2")))),
                    key(
                            "AllIgnoreCase",
                            () -> novels.existsBySubtitleAndNamedAllIgnoreCase("SECOND", DayOfWeek.FRIDAY),
                            () -> novels.existsBySubtitleAndNamedAllIgnoreCase("no", DayOfWeek.FRIDAY)),
                    key(
                            "In among parts",
                            () -> novels.existsByPlaceRoomAndPlaceShelfIn(3, "a", "b"),
                            () -> novels.existsByPlaceRoomAndPlaceShelfIn(4, "a", "b")),
                    key("JPQL converter", () -> novels.hasCode("a"), () -> novels.hasCode("p-a")),
                    key(
                            "JPQL enums",
                            () -> novels.hasDay(List.of(DayOfWeek.MONDAY, DayOfWeek.FRIDAY)),
                            () -> novels.hasDay(List.of(DayOfWeek.MONDAY))),
                    key("JPQL lower", () -> novels.hasAuthor("aNN"), () -> novels.hasAuthor("Bob")),
                    key("JPQL UUID", () -> novels.hasToken(Library.TOKEN), () -> novels.hasToken(new UUID(2, 1))),
                    key("ignoreCase", () -> items.isLent("X"), () -> items.isLent("y")),
                    key(
                            "interface projection",
                            () -> novels.findFirstByHero("Kim").isPresent(),
                            () -> novels.findFirstByHero("Tom").isPresent()),
                    key(
                            "record projection",
                            () -> !novels.findDistinctTop2ByHero("Kim").isEmpty(),
                            () -> !novels.findDistinctTop2ByHero("Tom").isEmpty()),
                    key(
                            "dynamic projection",
                            () -> novels.findByHero("Kim", Heading.class).isPresent(),
                            () -> novels.findByHero("Tom", Heading.class).isPresent()),
                    key("part of an embedded id", () -> slots.existsByIdShelf("b"), () -> slots.existsByIdShelf("c")),
                    key("part of an id class", () -> loans.existsByReader(5), () -> loans.existsByReader(6)),
                    key(
                            "find by embedded id",
                            () -> slots.findById(place).isPresent(),
                            () -> slots.findById(nowhere).isPresent()),
                    key("exists by embedded id", () -> slots.existsById(place), () -> slots.existsById(nowhere)),
                    key(
                            "find all by embedded id",
                            () -> slots.findAllById(List.of(nowhere, place)).size() == 1,
                            () -> slots.findAllById(List.of(nowhere)).size() == 1),
                    key(
                            "find by id class",
                            () -> loans.findById(loan).isPresent(),
                            () -> loans.findById(none).isPresent()),
                    key("exists by id class", () -> loans.existsById(loan), () -> loans.existsById(none)),
                    key(
                            "find all by id class",
                            () -> loans.findAllById(List.of(none, loan)).size() == 1,
                            () -> loans.findAllById(List.of(none)).size() == 1));
        }

        @Test
        void aConvertersExceptionReachesTheCaller() {
            assertStops(() -> novels.existsByIsbn(new Isbn("2")));
            assertStops(() -> novels.existsByTitleAndIsbn("Road", new Isbn("2")));
            assertStops(() -> novels.existsByTitleAndIsbnNot("Road", new Isbn("2")));
            Isbn bad = new Isbn("no number");
            assertThatThrownBy(() -> novels.existsByTitleAndIsbnNot("Road", bad))
                    .hasRootCauseInstanceOf(NumberFormatException.class);
            assertThatThrownBy(() -> novels.existsByIsbn(bad)).hasRootCauseInstanceOf(NumberFormatException.class);
            assertThatThrownBy(() -> novels.existsByIsbnIn(List.of(new Isbn("2"), bad)))
                    .hasRootCauseInstanceOf(NumberFormatException.class);
            assertThatThrownBy(() -> novels.existsByTitleAndIsbn("Road", bad))
                    .hasRootCauseInstanceOf(NumberFormatException.class);
        }

        @Test
        void aConverterThatDisagreesWithItselfIsJudgedByWhatItBinds() {
            assertStops(() -> novels.existsBySecret("other"));
            Apps.assertLeftToPlugin(app, "existsBySecret(", "converted");
        }
    }
}
