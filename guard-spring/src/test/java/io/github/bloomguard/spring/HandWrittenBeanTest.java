package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;

/** Each method here answers "called" whatever the key, so an empty answer can only be the guard's. */
class HandWrittenBeanTest {
    private static ConfigurableApplicationContext context;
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
        @ByCode
        public Optional<String> optional(String code) {
            return Optional.of("called");
        }

        @ByCode
        public List<String> list(String code) {
            return List.of("called");
        }

        @ByCode
        public Stream<String> stream(String code) {
            return Stream.of("called");
        }

        @ByCode
        public Page<String> page(String code, Pageable pageable) {
            return new PageImpl<>(List.of("called"));
        }

        @ByCode
        public CompletableFuture<Boolean> later(String code) {
            return CompletableFuture.completedFuture(true);
        }

        @ByCode
        public @Nullable String nullable(String code) {
            return "called";
        }

        @BloomGuarded(table = "item", column = "id", orThrow = Missing.class)
        public String required(int id) {
            return "called";
        }

        @BloomGuarded(table = "item", column = "id", orThrow = NoSuchElementException.class)
        public CompletableFuture<String> requiredLater(long id) {
            return CompletableFuture.completedFuture("called");
        }

        @BloomGuarded(table = "item", column = "id", orThrow = IOException.class)
        public void require(long id) throws IOException {}

        @BloomGuarded(table = "item", column = "code", key = "#query.code")
        public boolean byProperty(Query query) {
            return true;
        }

        @BloomGuarded(table = "item", column = "code", key = "T(java.util.Objects).toString(#root.args[0]).trim()")
        public boolean byExpression(String code) {
            return true;
        }

        @BloomGuarded(
                table = "ITEM",
                column = {"id", "\"CODE\""},
                key = {"#p1", "#code"})
        public boolean composite(String code, long id) {
            return true;
        }

        @BloomGuarded(table = "item", column = "id", key = "#query.ids")
        public List<Long> byIds(Query query) {
            return query.ids();
        }

        @BloomGuarded(table = "item", column = "id")
        public Map<String, long[]> byArray(long... ids) {
            return Map.of("given", ids);
        }

        @ByCode
        public Map<String, Object> map(Set<String> codes) {
            return Map.of("given", codes);
        }

        @ByCode
        @Cacheable("items")
        public Map<String, Object> cachedMap(List<String> codes) {
            return Map.of("given", codes);
        }

        @ByCode
        public List<String> all(Iterable<String> codes) {
            List<String> given = new ArrayList<>(List.of("called"));
            codes.forEach(given::add);
            return given;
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
        context = Apps.items(App.class);
        finders = context.getBean(Finders.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @Test
    void answersByReturnType() {
        assertThat(finders.optional("here")).contains("called");
        assertThat(finders.optional("no")).isEmpty();
        assertThat(finders.stream("no")).isEmpty();
        assertThat(finders.later("no")).isCompletedWithValue(false);
        assertThat(finders.nullable("no")).isNull();
        assertThat(finders.page("no", PageRequest.of(3, 5)))
                .isEqualTo(new PageImpl<>(List.of(), PageRequest.of(3, 5), 0));
    }

    @Test
    void collectionsAreFreshAndMutable() {
        finders.list("no").add("mine");
        finders.map(Set.of("no")).put("mine", 1);
        assertThat(finders.list("no")).isEmpty();
        assertThat(finders.map(Set.of("no"))).isEmpty();
    }

    @Test
    void throwsTheNamedException() {
        assertThat(finders.required(1)).isEqualTo("called");
        assertThatThrownBy(() -> finders.required(2))
                .isInstanceOf(Missing.class)
                .hasMessage("No such item");
        assertThatThrownBy(() -> finders.require(2)).isInstanceOf(IOException.class);
        assertThatThrownBy(finders.requiredLater(2)::join).hasCauseInstanceOf(NoSuchElementException.class);
    }

    @Test
    void readsKeysBySpel() {
        assertThat(finders.byProperty(new Query("here", null))).isTrue();
        assertThat(finders.byProperty(new Query("no", null))).isFalse();
        assertThat(finders.byExpression(" here ")).isTrue();
        assertThat(finders.byExpression(" no ")).isFalse();
        assertThat(finders.composite("here", 1)).isTrue();
        assertThat(finders.composite("here", 2)).isFalse();
        assertThat(finders.byIds(new Query(null, List.of(1L, 2L)))).containsExactly(1L, 2L);
        assertThat(finders.byIds(new Query(null, List.of(2L, 3L)))).isEmpty();
    }

    @Test
    void aKeyThatIsNullOrCannotBeReadGoesThrough() {
        assertThat(finders.byProperty(null)).isTrue();
        assertThat(finders.byProperty(new Query(null, null))).isTrue();
        assertThat(finders.composite(null, 2)).isTrue();
    }

    @Test
    void absentKeysAreLeftOutOfACopyForAMap() {
        Set<String> codes = new HashSet<>(Set.of("here", "no"));
        assertThat(finders.map(codes)).containsEntry("given", Set.of("here"));
        assertThat(codes).hasSize(2);
        assertThat(finders.byArray(2, 1, 3).get("given")).containsExactly(1);
    }

    @Test
    void keysStayWholeWhereLeavingSomeOutCouldShow() {
        assertThat(finders.cachedMap(List.of("here", "no"))).containsEntry("given", List.of("here", "no"));
        assertThat(finders.all(List.of("here", "no"))).containsExactly("called", "here", "no");
        assertThat(finders.all(List.of())).containsExactly("called");
    }

    @Test
    @SuppressWarnings("StreamToIterable")
    void aOneShotIterableIsNotConsumed() {
        Iterable<String> once = Stream.of("no", "here")::iterator;
        assertThat(finders.all(once)).containsExactly("called", "no", "here");
    }

    interface Generic<K> {
        @BloomGuarded(table = "item", column = "code", key = "#key")
        boolean has(K key);
    }

    static class Implementation implements Generic<String> {
        @Override
        public boolean has(String renamed) {
            return true;
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void honoursAnInterfacesAnnotationUnderBothKindsOfProxy() {
        for (String[] properties : new String[][] {{}, {"spring.aop.proxy-target-class=false"}}) {
            try (var app = Apps.items(Implementation.class, properties)) {
                Generic<String> bean = app.getBean(Generic.class);
                assertThat(AopUtils.isCglibProxy(bean)).isEqualTo(properties.length == 0);
                assertThat(bean.has("here")).isTrue();
                assertThat(bean.has("no")).isFalse();
            }
        }
    }
}
