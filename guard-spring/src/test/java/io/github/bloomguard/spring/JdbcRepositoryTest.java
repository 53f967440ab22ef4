package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.FilterType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.core.type.filter.TypeFilter;
import org.springframework.data.annotation.Id;
import org.springframework.data.convert.ReadingConverter;
import org.springframework.data.convert.WritingConverter;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.jdbc.repository.query.Modifying;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.CrudRepository;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.util.Assert;

class JdbcRepositoryTest {
    private static final LocalDate DAY = LocalDate.of(2024, 2, 29);
    private static Class<?> scanned;

    private static Twins<Parcels> parcels;

    enum Size {
        SMALL,
        LARGE
    }

    record Label(String text) {}

    record Address(String zip) {}

    record Item(@Id Long id) {}

    record CodeOnly(String code) {}

    record Parcel(
            @Id Long id,
            String code,
            Size size,
            Label label,
            LocalDate sentOn,
            AggregateReference<Item, Long> item,

            @Embedded(onEmpty = Embedded.OnEmpty.USE_NULL, prefix = "to_")
            Address address) {}

    interface Parcels extends CrudRepository<Parcel, Long> {
        @BloomGuarded
        @Override
        Optional<Parcel> findById(Long id);

        @BloomGuarded
        @Override
        boolean existsById(Long id);

        @BloomGuarded
        @Override
        List<Parcel> findAllById(Iterable<Long> ids);

        @BloomGuarded
        Parcel findByCode(String code);

        @BloomGuarded
        Optional<CodeOnly> findProjectedByCode(String code);

        @BloomGuarded
        boolean existsByCode(String code);

        @BloomGuarded
        int countByCode(String code);

        @BloomGuarded
        Stream<Parcel> streamByCode(String code);

        @BloomGuarded
        Page<Parcel> findPageByCode(String code, Pageable page);

        @BloomGuarded
        Slice<Parcel> findSliceByCode(String code, Pageable page);

        @BloomGuarded
        List<Parcel> findByCodeIn(Collection<String> codes);

        @BloomGuarded
        List<Parcel> findByCodeIgnoreCase(String code);

        @BloomGuarded
        List<Parcel> findByCodeAndSize(String code, Size size);

        @BloomGuarded
        List<Parcel> findByCodeAndLabel(String code, Label label);

        @BloomGuarded
        List<Parcel> findByCodeAndSentOnBefore(String code, LocalDate day);

        @BloomGuarded
        List<Parcel> findBySize(Size size);

        @BloomGuarded
        List<Parcel> findByLabel(Label label);

        @BloomGuarded
        List<Parcel> findBySentOn(LocalDate day);

        @BloomGuarded
        List<Parcel> findByItem(AggregateReference<Item, Long> item);

        @BloomGuarded
        List<Parcel> findByAddressZip(String zip);

        @BloomGuarded(table = "parcel", column = "label")
        @Query("select * from parcel where label = :label")
        Optional<Parcel> labelled(Label label);

        @BloomGuarded(table = "parcel", column = "size")
        @Query("select count(*) from parcel where size in (:sizes)")
        long total(List<Size> sizes);

        @BloomGuarded(table = "parcel", column = "code")
        List<Parcel> named(String code);
    }

    @BeforeAll
    static void startOnce() {
        parcels = twins(Parcels.class);
    }

    @AfterAll
    static void stop() {
        parcels.close();
    }

    @Test
    void guardsIdLookups() {
        parcels.stops(p -> p.findById(9L));
        parcels.stops(p -> p.existsById(9L));
        parcels.stops(p -> p.findAllById(List.of(8L, 9L)));
        parcels.letsThrough(p -> p.findById(1L));
        parcels.letsThrough(p -> p.existsById(1L));
        parcels.letsThrough(p -> p.findAllById(List.of(9L, 1L)));
    }

    @Test
    void answersDerivedAndNamedQueriesAsSpringDataDoes() {
        Pageable later = PageRequest.of(2, 5, Sort.by("code"));
        List<BiFunction<Parcels, String, Object>> calls = List.of(
                Parcels::findByCode,
                Parcels::findProjectedByCode,
                Parcels::existsByCode,
                Parcels::countByCode,
                Parcels::named,
                (p, code) -> p.findPageByCode(code, later),
                (p, code) -> p.findSliceByCode(code, later),
                (p, code) -> p.findByCodeIn(List.of("none", code)),
                (p, code) -> p.findByCodeAndSentOnBefore(code, DAY.plusDays(1)),
                (p, code) -> p.findByCodeAndSize(code, Size.SMALL));
        for (var call : calls) {
            parcels.stops(p -> call.apply(p, "no"));
            parcels.letsThrough(p -> call.apply(p, "here"));
        }
        parcels.stopsAtStatement(p -> p.streamByCode("no"));
        parcels.letsThrough(p -> p.streamByCode("here"));
    }

    @Test
    void findsAKeyInAnotherCase() {
        parcels.stops(p -> p.findByCodeIgnoreCase("No"));
        parcels.letsThrough(p -> p.findByCodeIgnoreCase("HeRe"));
    }

    @Test
    void hidesNoErrorInASort() {
        parcels.stops(p -> p.findPageByCode("no", PageRequest.of(0, 5, Sort.by("code"))));
        assertThat(parcels.agree(p -> catchThrowable(
                                () -> p.findPageByCode("no", PageRequest.of(0, 5, Sort.by("missing"))))
                        .getClass()))
                .isEqualTo(BadSqlGrammarException.class);
    }

    @Test
    void hidesNoErrorInAConverter() {
        parcels.stopsAtStatement(p -> p.findByCodeAndLabel("no", new Label("a")));
        Label rejected = new Label("a!");
        assertThat(parcels.agree(p -> p.findByCodeAndLabel("no", rejected)))
                .asString()
                .contains("Exception");
    }

    @Test
    void takesKeysAsTheConverterBindsThem() {
        parcels.stopsAtStatement(p -> p.findBySize(Size.LARGE));
        parcels.letsThrough(p -> p.findBySize(Size.SMALL));
        parcels.stopsAtStatement(p -> p.total(List.of(Size.LARGE)));
        parcels.letsThrough(p -> p.total(List.of(Size.SMALL)));
        parcels.stopsAtStatement(p -> p.findByLabel(new Label("#a")));
        parcels.letsThrough(p -> p.findByLabel(new Label("a")));
        parcels.stopsAtStatement(p -> p.labelled(new Label("#a")));
        parcels.letsThrough(p -> p.labelled(new Label("a")));
        parcels.stopsAtStatement(p -> p.findBySentOn(DAY.plusDays(1)));
        parcels.letsThrough(p -> p.findBySentOn(DAY));
        parcels.stopsAtStatement(p -> p.findByItem(AggregateReference.to(9L)));
        parcels.letsThrough(p -> p.findByItem(AggregateReference.to(1L)));
        parcels.stops(p -> p.findByAddressZip("9999"));
        parcels.letsThrough(p -> p.findByAddressZip("1010"));
    }

    @Table("#{'PARCEL'}")
    record Moving(@Id Long id, String code) {}

    interface Moves extends Repository<Moving, Long> {
        @BloomGuarded
        List<Moving> findByCode(String code);
    }

    interface Whole extends Repository<Parcel, Long> {
        @BloomGuarded
        List<Parcel> findByAddress(Address address);
    }

    interface Writes extends Repository<Parcel, Long> {
        @BloomGuarded(table = "parcel", column = "code")
        @Modifying
        @Query("delete from parcel where code = :code")
        boolean run(String code);
    }

    interface Sums extends Repository<Parcel, Long> {
        @BloomGuarded(table = "parcel", column = "code")
        @Query("select max(id) as id from parcel where code = :code")
        List<Parcel> run(String code);
    }

    interface Extracts extends Repository<Parcel, Long> {
        @BloomGuarded(table = "parcel", column = "code")
        @Query(value = "select code from parcel where code = :code", resultSetExtractorClass = Fallback.class)
        String run(String code);
    }

    static class Fallback implements ResultSetExtractor<String> {
        @Override
        public String extractData(ResultSet rows) throws SQLException {
            return rows.next() ? rows.getString(1) : "none";
        }
    }

    static Stream<Arguments> withoutAKey() {
        return Stream.of(
                Arguments.of(Moves.class, "named by an expression"), Arguments.of(Whole.class, "not a single value"));
    }

    @ParameterizedTest
    @MethodSource("withoutAKey")
    void refusesADerivedQueryWhoseColumnCannotBeTold(Class<?> repository, String cause) {
        assertThat(Apps.refusal(() -> start(repository))).contains(repository.getSimpleName() + ".", cause);
    }

    @Test
    void aQueryThatIsNoLookupGoesThrough() {
        try (var writes = twins(Writes.class)) {
            assertThat(writes.letsThrough(w -> w.run("no"))).isEqualTo(false);
            assertThat(writes.bean().run("here")).isTrue();
            Apps.assertLeftToPlugin(writes.guarded, "Writes.run(", "no lookup");
        }
        try (var sums = twins(Sums.class)) {
            sums.letsThrough(s -> s.run("no"));
            sums.letsThrough(s -> s.run("here"));
            Apps.assertLeftToPlugin(sums.guarded, "Sums.run(", "");
        }
    }

    @Test
    void anExtractorIsGivenTheEmptyResult() {
        try (var extracts = twins(Extracts.class)) {
            assertThat(extracts.stopsAtStatement(e -> e.run("no"))).isEqualTo("none");
            assertThat(extracts.letsThrough(e -> e.run("here"))).isEqualTo("here");
            Apps.assertLeftToPlugin(extracts.guarded, "Extracts.run(", "a result that the guard cannot make");
        }
    }

    private static <T> Twins<T> twins(Class<T> repository) {
        return new Twins<>(repository, properties -> start(repository, properties));
    }

    private static ConfigurableApplicationContext start(Class<?> repository, String... properties) {
        scanned = repository;
        HikariDataSource pool = Apps.itemDatabase();
        new JdbcTemplate(pool).execute("""
                create table parcel (id bigint primary key, code varchar(20) unique, size varchar(9), label varchar(9),
                    sent_on date, item bigint, to_zip varchar(9));
                insert into parcel values (1, 'here', 'SMALL', '#a', date '2024-02-29', 1, '1010')""");
        return Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> pool);
                    context.register(Setup.class);
                },
                properties);
    }

    static class OnlyScanned implements TypeFilter {
        @Override
        public boolean match(MetadataReader type, MetadataReaderFactory factory) {
            return type.getClassMetadata().getClassName().equals(scanned.getName());
        }
    }

    @WritingConverter
    static class WriteLabel implements Converter<Label, String> {
        @Override
        public String convert(Label label) {
            Assert.isTrue(!label.text().contains("!"), "a label may not shout");
            return "#" + label.text();
        }
    }

    @ReadingConverter
    static class ReadLabel implements Converter<String, Label> {
        @Override
        public Label convert(String stored) {
            return new Label(stored.substring(1));
        }
    }

    @EnableJdbcRepositories(
            considerNestedRepositories = true,
            namedQueriesLocation = "classpath:parcel-queries.properties",
            includeFilters = @ComponentScan.Filter(type = FilterType.CUSTOM, classes = OnlyScanned.class))
    static class Setup extends AbstractJdbcConfiguration {
        @Override
        protected Collection<String> getMappingBasePackages() {
            return List.of();
        }

        @Override
        protected List<?> userConverters() {
            return List.of(new WriteLabel(), new ReadLabel());
        }

        @Bean
        NamedParameterJdbcTemplate jdbc(DataSource dataSource) {
            return new NamedParameterJdbcTemplate(dataSource);
        }

        @Bean
        DataSourceTransactionManager transactionManager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }
    }
}
