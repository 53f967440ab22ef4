package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.Verdict;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

class ShadowModeTest {
    private final ConfigurableApplicationContext app = Apps.items(Scripted.class, "bloom-guard.mode=shadow");
    private final Scripted bean = app.getBean(Scripted.class);
    private Map<Verdict, Long> before;

    @AfterEach
    void stop() {
        app.close();
    }

    /** Proves the methods, so that from here on their absent calls are ones that would have been answered. */
    @BeforeEach
    void prove() {
        assertThat(Wire.soon(() -> {
                    find("secret", Optional::empty);
                    assertThatThrownBy(() -> require("secret", throwing(new NoSuchElementException())))
                            .isInstanceOf(NoSuchElementException.class);
                    later("secret", () -> CompletableFuture.completedFuture(List.of()))
                            .join();
                    all(List.of("secret"), Map::of);
                    return Apps.methods(app)
                            .noneMatch(method -> method.answered() == GuardStatus.Answered.ON_PROBATION);
                }))
                .isTrue();
        assertThat(Apps.methods(app).filter(method -> method.answered() != GuardStatus.Answered.BEFORE_CACHE))
                .singleElement()
                .asString()
                .contains("Scripted.stream(");
        before = status().lookups();
    }

    private long counted(Verdict verdict) {
        return status().lookups().get(verdict) - before.get(verdict);
    }

    private Optional<String> find(String code, Supplier<Optional<String>> body) {
        bean.willGive(body);
        return bean.find(code);
    }

    private String require(String code, Supplier<String> body) {
        bean.willGive(body);
        return bean.require(code);
    }

    private CompletableFuture<List<String>> later(String code, Supplier<CompletableFuture<List<String>>> body) {
        bean.willGive(body);
        return bean.later(code);
    }

    private Stream<String> stream(String code, Supplier<Stream<String>> body) {
        bean.willGive(body);
        return bean.stream(code);
    }

    private Map<String, Boolean> all(List<String> codes, Supplier<Map<String, Boolean>> body) {
        bean.willGive(body);
        return bean.all(codes);
    }

    private GuardStatus status() {
        return app.getBean(BloomGuards.class).status("item-code").orElseThrow();
    }

    private long differences(String method) {
        return status().methods().stream()
                .filter(each -> each.name().contains("Scripted." + method + "("))
                .findFirst()
                .orElseThrow()
                .shadowDifferences();
    }

    private static <T> Supplier<T> throwing(RuntimeException exception) {
        return () -> {
            throw exception;
        };
    }

    @Test
    void anotherValueIsGivenToTheCallerAndCounted() {
        assertThat(find("no", Optional::empty)).isEmpty();
        assertThat(find("here", () -> Optional.of("row"))).contains("row");
        assertThat(differences("find")).isZero();
        assertThat(find("no", () -> Optional.of("fallback"))).contains("fallback");
        assertThat(find("no", () -> null)).isNull();
        assertThat(differences("find")).isEqualTo(2);
        assertThat(differences("require")).isZero();
        assertThat(counted(Verdict.ABSENT)).isEqualTo(3);
        assertThat(counted(Verdict.MAYBE_PRESENT)).isOne();
    }

    @Test
    void aMethodIsNamedOnceWithoutItsKey() {
        var logged = new ArrayList<String>();
        var logger = Logger.getLogger(Guard.class.getName());
        logger.setLevel(Level.WARNING);
        logger.setFilter(line -> logged.add(line.getMessage()));
        try {
            find("secret", () -> Optional.of("fallback"));
            find("secret", () -> Optional.of("fallback"));
        } finally {
            logger.setFilter(null);
            logger.setLevel(null);
        }
        assertThat(logged)
                .singleElement()
                .asString()
                .contains("item-code", "Scripted.find(")
                .doesNotContain("secret");
    }

    @Test
    void anExceptionDiffersUnlessItIsTheAnswerOrUnrelated() {
        RuntimeException missing = new NoSuchElementException();
        RuntimeException lost = new IllegalStateException(new SQLException("connection lost"));
        assertThatThrownBy(() -> require("no", throwing(missing))).isSameAs(missing);
        assertThatThrownBy(() -> require("no", throwing(lost))).isSameAs(lost);
        assertThatThrownBy(() -> find("no", throwing(lost))).isSameAs(lost);
        assertThat(differences("require") + differences("find")).isZero();

        assertThatThrownBy(() -> find("no", throwing(missing))).isSameAs(missing);
        assertThat(require("no", () -> null)).isNull();
        assertThat(differences("find")).isOne();
        assertThat(differences("require")).isOne();
    }

    @Test
    void aRowInsertedAfterTheVerdictIsNotBlamedOnTheMethod() {
        assertThat(find("late", () -> {
                    CompletableFuture.runAsync(() -> new JdbcTemplate(app.getBean(DataSource.class))
                                    .update("INSERT INTO item VALUES (2, 'late', 1)"))
                            .join();
                    return Optional.of("late");
                }))
                .contains("late");
        assertThat(differences("find")).isZero();
        assertThat(counted(Verdict.ABSENT)).isOne();
        assertThat(counted(Verdict.MAYBE_PRESENT)).isZero();
    }

    @Test
    void aFutureIsComparedOnceItCompletes() {
        assertThat(later("no", () -> CompletableFuture.completedFuture(List.of())))
                .isCompleted();
        CompletableFuture<List<String>> pending = new CompletableFuture<>();
        assertThat(later("no", () -> pending)).isSameAs(pending);
        assertThat(differences("later")).isZero();
        pending.complete(List.of("fallback"));
        assertThat(differences("later")).isOne();
    }

    @Test
    void aFutureThatFailsForAnUnrelatedReasonDoesNotDiffer() {
        CompletableFuture<List<String>> pending = new CompletableFuture<>();
        assertThat(later("no", () -> pending)).isSameAs(pending);
        pending.completeExceptionally(new SQLException("connection lost"));
        assertThat(later("no", () -> pending)).isCompletedExceptionally();
        assertThat(differences("later")).isZero();
    }

    @Test
    void aStreamIsLeftToItsCallerAndOnlyItsStatementIsCompared() {
        AtomicInteger read = new AtomicInteger();
        AtomicInteger closed = new AtomicInteger();
        assertThat(stream("no", Stream::empty)).isEmpty();
        try (Stream<String> rows = stream(
                "no",
                () -> Stream.of("a", "b").peek(row -> read.incrementAndGet()).onClose(closed::incrementAndGet))) {
            assertThat(read).hasValue(0);
            assertThat(rows.toList()).containsExactly("a", "b");
        }
        assertThat(closed).hasValue(1);
        assertThat(differences("stream")).isZero();
        assertThat(counted(Verdict.ABSENT)).isEqualTo(2);
        assertThat(status().statementDifferences()).isZero();
        Apps.assertLeftToPlugin(app, "Scripted.stream(", "after the method has returned");
    }

    @Test
    void onlyAMapForKeysThatAreAllAbsentCanDiffer() {
        assertThat(all(List.of("here", "no"), () -> Map.of("here", true, "no", false)))
                .hasSize(2);
        assertThat(all(List.of("no"), Map::of)).isEmpty();
        assertThat(differences("all")).isZero();
        assertThat(all(List.of("no"), () -> Map.of("no", false))).hasSize(1);
        assertThat(differences("all")).isOne();
    }

    @Test
    void everyStatementRuns() {
        assertThat(Wire.isAlwaysUsedBy(() -> find("no", Optional::empty))).isTrue();
    }

    /** Each method looks its keys up, and then gives what it has been told to. */
    static class Scripted {
        private final Items items;
        private Supplier<?> body;

        Scripted(DataSource dataSource) {
            this.items = new Items(dataSource);
        }

        public void willGive(Supplier<?> body) {
            this.body = body;
        }

        @BloomGuarded(table = "item", column = "code")
        public Optional<String> find(String code) {
            return this.<Optional<String>>after(List.of(code)).get();
        }

        @BloomGuarded(table = "item", column = "code", orThrow = NoSuchElementException.class)
        public String require(String code) {
            return this.<String>after(List.of(code)).get();
        }

        @BloomGuarded(table = "item", column = "code")
        public CompletableFuture<List<String>> later(String code) {
            return this.<CompletableFuture<List<String>>>after(List.of(code)).get();
        }

        @BloomGuarded(table = "item", column = "code")
        public Stream<String> stream(String code) {
            return this.<Stream<String>>after(List.of(code)).get();
        }

        @BloomGuarded(table = "item", column = "code")
        public Map<String, Boolean> all(List<String> codes) {
            return this.<Map<String, Boolean>>after(codes).get();
        }

        @SuppressWarnings("unchecked")
        private <T> Supplier<T> after(List<String> codes) {
            codes.forEach(items::exists);
            return (Supplier<T>) body;
        }
    }
}
