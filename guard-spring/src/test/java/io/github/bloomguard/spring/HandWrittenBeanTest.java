package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;

class HandWrittenBeanTest {
    private static Twins<Finders> twins;
    private static Finders finders;

    @BloomGuarded(table = "item", column = "code")
    @Retention(RetentionPolicy.RUNTIME)
    @interface ByCode {}

    record Query(String code, List<Long> ids) {}

    static class Missing extends RuntimeException {
        Missing(String message) {
            super(message);
        }
    }

    static class Finders {
        private final NamedParameterJdbcTemplate jdbc;

        Finders(DataSource dataSource) {
            this.jdbc = new NamedParameterJdbcTemplate(dataSource);
        }

        private List<String> where(String condition, Object... values) {
            return jdbc.getJdbcOperations()
                    .queryForList("select code from item where " + condition, String.class, values);
        }

        private List<String> among(String column, Collection<?> values) {
            return jdbc.queryForList(
                    "select code from item where " + column + " in (:values)", Map.of("values", values), String.class);
        }

        private static Map<String, Object> byCode(List<String> codes) {
            return codes.stream().collect(Collectors.toMap(code -> code, String::length));
        }

        @ByCode
        public Optional<String> optional(String code) {
            return stream(code).findAny();
        }

        @ByCode
        public List<String> list(String code) {
            return where("code = ?", code);
        }

        @ByCode
        public Stream<String> stream(String code) {
            return list(code).stream();
        }

        @ByCode
        public Page<String> page(String code, Pageable pageable) {
            List<String> rows = list(code);
            return new PageImpl<>(rows, pageable, rows.size());
        }

        @ByCode
        public CompletableFuture<Boolean> later(String code) {
            return CompletableFuture.completedFuture(optional(code).isPresent());
        }

        @ByCode
        public @Nullable String nullable(String code) {
            return optional(code).orElse(null);
        }

        @BloomGuarded(table = "item", column = "id", orThrow = Missing.class)
        public String required(int id) {
            return where("id = ?", id).stream().findAny().orElseThrow(() -> new Missing("No item " + id));
        }

        @BloomGuarded(table = "item", column = "id", orThrow = NoSuchElementException.class)
        public CompletableFuture<String> requiredLater(long id) {
            return CompletableFuture.completedFuture(where("id = ?", id))
                    .thenApply(rows -> rows.stream().findAny().orElseThrow());
        }

        @BloomGuarded(table = "item", column = "id", orThrow = IOException.class)
        public void require(long id) throws IOException {
            if (where("id = ?", id).isEmpty()) {
                throw new IOException();
            }
        }

        @BloomGuarded(table = "item", column = "code", key = "#query.code")
        public boolean byProperty(Query query) {
            return optional(query == null ? "here" : query.code()).isPresent();
        }

        @BloomGuarded(table = "item", column = "code", key = "T(java.util.Objects).toString(#root.args[0]).trim()")
        public boolean byExpression(String code) {
            return optional(code.trim()).isPresent();
        }

        @BloomGuarded(
                table = "ITEM",
                column = {"id", "\"CODE\""},
                key = {"#p1", "#code"})
        public boolean composite(String code, long id) {
            return !where("code = ? and id = ?", code, id).isEmpty();
        }

        @BloomGuarded(table = "item", column = "id", key = "#query.ids")
        public List<String> byIds(Query query) {
            return among("id", query.ids());
        }

        @BloomGuarded(table = "item", column = "id")
        public Map<String, Object> byArray(long... ids) {
            return byCode(among("id", LongStream.of(ids).boxed().toList()));
        }

        @ByCode
        public Map<String, Object> map(Set<String> codes) {
            return byCode(among("code", codes));
        }

        @ByCode
        @Cacheable("items")
        public Map<String, Object> cachedMap(List<String> codes) {
            return byCode(among("code", codes));
        }

        /** If it finds a row or is given no key, it gives all the keys that it has got. */
        @ByCode
        public List<String> all(Iterable<String> codes) {
            List<String> given = new ArrayList<>();
            codes.forEach(given::add);
            return given.isEmpty()
                    ? List.of("none given")
                    : among("code", given).isEmpty() ? List.of() : given;
        }
    }

    @EnableCaching
    @Import(Finders.class)
    static class App {
        @Bean
        CacheManager cacheManager() {
            return new ConcurrentMapCacheManager();
        }
    }

    @BeforeAll
    static void start() {
        twins = new Twins<>(Finders.class, properties -> Apps.items(App.class, properties));
        finders = twins.bean();
    }

    @AfterAll
    static void stop() {
        twins.close();
    }

    @Test
    void answersByReturnType() {
        assertThat(twins.stops(f -> f.optional("no"))).isEqualTo(Optional.empty());
        assertThat(twins.letsThrough(f -> f.optional("here"))).isEqualTo(Optional.of("here"));
        assertThat(twins.stopsAtStatement(f -> f.stream("no"))).isEqualTo(List.of());
        assertThat(twins.stops(f -> f.later("no").getNow(null))).isEqualTo(false);
        assertThat(twins.stops(f -> f.nullable("no"))).isNull();
        for (Pageable page : List.of(PageRequest.of(3, 5), PageRequest.of(1, 9))) {
            assertThat(twins.stops(f -> f.page("no", page))).isEqualTo(new PageImpl<>(List.of(), page, 0));
        }
    }

    @Test
    void collectionsAreFreshAndMutable() {
        for (int round = 0; round < 2; round++) {
            assertThat(twins.stops(f -> {
                        List<String> list = f.list("no");
                        list.add("mine");
                        return list.size();
                    }))
                    .isEqualTo(1);
            assertThat(twins.stops(f -> f.map(Set.of("no")).put("mine", 1))).isNull();
        }
    }

    @Test
    void throwsTheNamedExceptionWithTheMethodsOwnMessage() {
        // Only a second key shows which part of a message is the key.
        twins.stopsAtStatement(f -> f.required(4));
        assertThat(twins.stops(f -> f.required(2))).isEqualTo(List.of(Missing.class, "No item 2"));
        assertThat(twins.stops(f -> f.required(35))).isEqualTo(List.of(Missing.class, "No item 35"));
        assertThat(twins.letsThrough(f -> f.required(1))).isEqualTo("here");
        assertThat(twins.stops(f -> catchThrowable(() -> f.require(2)).getClass()))
                .isEqualTo(IOException.class);
        twins.stopsAtStatement(f -> f.requiredLater(4).join());
        twins.stops(f -> f.requiredLater(2).join());
        assertThatThrownBy(finders.requiredLater(2)::join).hasCauseInstanceOf(NoSuchElementException.class);
    }

    @Test
    void readsKeysBySpel() {
        assertThat(twins.stops(f -> f.byProperty(new Query("no", null)))).isEqualTo(false);
        assertThat(twins.letsThrough(f -> f.byProperty(new Query("here", null))))
                .isEqualTo(true);
        assertThat(twins.stops(f -> f.byExpression(" no "))).isEqualTo(false);
        assertThat(twins.letsThrough(f -> f.byExpression(" here "))).isEqualTo(true);
        assertThat(twins.stops(f -> f.composite("here", 2))).isEqualTo(false);
        assertThat(twins.letsThrough(f -> f.composite("here", 1))).isEqualTo(true);
        twins.stops(f -> f.byIds(new Query(null, List.of(2L, 3L))));
        assertThat(finders.byIds(new Query(null, List.of(1L, 2L)))).containsExactly("here");
    }

    @Test
    void aKeyThatIsNullOrCannotBeReadGoesThrough() {
        twins.stops(f -> f.byProperty(new Query("no", null)));
        twins.stops(f -> f.composite("here", 2));
        assertThat(twins.letsThrough(f -> f.byProperty(null))).isEqualTo(true);
        twins.letsThrough(f -> f.byProperty(new Query(null, null)));
        twins.letsThrough(f -> f.composite(null, 1));
    }

    @Test
    void aMapIsAnsweredOnlyIfAllItsKeysAreAbsent() {
        twins.stops(f -> f.map(Set.of("no", "none")));
        Set<String> codes = new HashSet<>(Set.of("here", "no"));
        assertThat(finders.map(codes)).containsOnlyKeys("here");
        assertThat(codes).hasSize(2);
        twins.stops(f -> f.byArray(2, 4, 3));
        assertThat(finders.byArray(2, 1, 3)).containsOnlyKeys("here");
    }

    @Test
    void keysAreNeverLeftOut() {
        twins.stops(f -> f.all(List.of("no", "none")));
        assertThat(finders.all(List.of("here", "no"))).containsExactly("here", "no");
        assertThat(finders.all(List.of())).containsExactly("none given");
        assertThat(finders.cachedMap(List.of("here", "no"))).containsOnlyKeys("here");
        assertThat(twins.guarded.getBean(CacheManager.class).getCache("items").get(List.of("here", "no")))
                .isNotNull();
    }

    @Test
    @SuppressWarnings("StreamToIterable")
    void aOneShotIterableIsNotConsumed() {
        Iterable<String> once = Stream.of("no", "here")::iterator;
        assertThat(finders.all(once)).containsExactly("no", "here");
    }

    interface Generic<K> {
        @BloomGuarded(table = "item", column = "code", key = "#key")
        boolean has(K key);
    }

    static class Implementation implements Generic<String> {
        private final Items items;

        Implementation(DataSource dataSource) {
            this.items = new Items(dataSource);
        }

        @Override
        public boolean has(String renamed) {
            return items.exists(renamed);
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void honoursAnInterfacesAnnotationUnderBothKindsOfProxy() {
        for (String[] properties : new String[][] {{}, {"spring.aop.proxy-target-class=false"}}) {
            try (var app = Apps.items(Implementation.class, properties)) {
                Generic<String> bean = app.getBean(Generic.class);
                assertThat(AopUtils.isCglibProxy(bean)).isEqualTo(properties.length == 0);
                BloomGuards guards = app.getBean(BloomGuards.class);
                assertThat(Wire.soon(() ->
                                !bean.has("no") && guards.statuses().get(0).endedBeforeCache() > 0))
                        .isTrue();
                assertThat(bean.has("here")).isTrue();
            }
        }
    }
}
