package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

class ShadowPlanTest {
    private final ConfigurableApplicationContext app = Apps.items(Scripted.class, "bloom-guard.mode=shadow");
    private final Scripted bean = app.getBean(Scripted.class);

    @AfterEach
    void stop() {
        app.close();
    }

    private GuardReport status() {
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
        assertThat(bean.find("no", Optional::empty)).isEmpty();
        assertThat(bean.find("here", () -> Optional.of("row"))).contains("row");
        assertThat(differences("find")).isZero();
        assertThat(bean.find("no", () -> Optional.of("fallback"))).contains("fallback");
        assertThat(bean.find("no", () -> null)).isNull();
        assertThat(differences("find")).isEqualTo(2);
        assertThat(differences("require")).isZero();
        assertThat(status().lookups()).containsEntry(Verdict.ABSENT, 3L).containsEntry(Verdict.MAYBE_PRESENT, 1L);
    }

    @Test
    void aMethodIsNamedOnceWithoutItsKey() {
        var logged = new ArrayList<String>();
        var logger = Logger.getLogger(Guard.class.getName());
        logger.setLevel(Level.WARNING);
        logger.setFilter(line -> logged.add(line.getMessage()));
        try {
            bean.find("secret", () -> Optional.of("fallback"));
            bean.find("secret", () -> Optional.of("fallback"));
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
        assertThatThrownBy(() -> bean.require("no", throwing(missing))).isSameAs(missing);
        assertThatThrownBy(() -> bean.require("no", throwing(lost))).isSameAs(lost);
        assertThatThrownBy(() -> bean.find("no", throwing(lost))).isSameAs(lost);
        assertThat(differences("require") + differences("find")).isZero();

        assertThatThrownBy(() -> bean.find("no", throwing(missing))).isSameAs(missing);
        assertThat(bean.require("no", () -> null)).isNull();
        assertThat(differences("find")).isOne();
        assertThat(differences("require")).isOne();
    }

    @Test
    void aRowInsertedAfterTheVerdictIsNotBlamedOnTheMethod() {
        assertThat(bean.find("late", () -> {
                    new JdbcTemplate(app.getBean(DataSource.class)).update("INSERT INTO item VALUES (2, 'late', 1)");
                    return Optional.of("late");
                }))
                .contains("late");
        assertThat(differences("find")).isZero();
        assertThat(status().lookups()).containsEntry(Verdict.ABSENT, 1L).containsEntry(Verdict.MAYBE_PRESENT, 0L);
    }

    @Test
    void aFutureIsComparedOnceItCompletes() {
        assertThat(bean.later("no", () -> CompletableFuture.completedFuture(List.of())))
                .isCompleted();
        CompletableFuture<List<String>> pending = new CompletableFuture<>();
        assertThat(bean.later("no", () -> pending)).isSameAs(pending);
        assertThat(differences("later")).isZero();
        pending.complete(List.of("fallback"));
        assertThat(differences("later")).isOne();
    }

    @Test
    void aStreamIsComparedAsItsCallerReadsIt() {
        AtomicInteger read = new AtomicInteger();
        AtomicInteger closed = new AtomicInteger();
        assertThat(bean.stream("no", Stream::empty)).isEmpty();
        try (Stream<String> rows = bean.stream(
                "no",
                () -> Stream.of("a", "b").peek(row -> read.incrementAndGet()).onClose(closed::incrementAndGet))) {
            assertThat(read).hasValue(0);
            assertThat(differences("stream")).isZero();
            assertThat(rows.toList()).containsExactly("a", "b");
        }
        assertThat(closed).hasValue(1);
        assertThat(differences("stream")).isOne();
    }

    @Test
    void noKeyIsLeftOutAndAMapThatHoldsAnAbsentOneDiffers() {
        List<String> codes = List.of("here", "no");
        assertThat(bean.all(codes, given -> Map.of("here", given == codes))).containsEntry("here", true);
        assertThat(bean.all(List.of("no"), given -> Map.of())).isEmpty();
        assertThat(differences("all")).isZero();
        assertThat(bean.all(codes, given -> Map.of("here", true, "no", false))).hasSize(2);
        assertThat(bean.all(List.of("no"), given -> Map.of("no", false))).hasSize(1);
        assertThat(differences("all")).isEqualTo(2);
    }

    /** Each method does what its caller says. */
    static class Scripted {
        @BloomGuarded(table = "item", column = "code", key = "#p0")
        public Optional<String> find(String code, Supplier<Optional<String>> body) {
            return body.get();
        }

        @BloomGuarded(table = "item", column = "code", key = "#p0", orThrow = NoSuchElementException.class)
        public String require(String code, Supplier<String> body) {
            return body.get();
        }

        @BloomGuarded(table = "item", column = "code", key = "#p0")
        public CompletableFuture<List<String>> later(String code, Supplier<CompletableFuture<List<String>>> body) {
            return body.get();
        }

        @BloomGuarded(table = "item", column = "code", key = "#p0")
        public Stream<String> stream(String code, Supplier<Stream<String>> body) {
            return body.get();
        }

        @BloomGuarded(table = "item", column = "code", key = "#p0")
        public Map<String, Boolean> all(List<String> codes, Function<List<String>, Map<String, Boolean>> body) {
            return body.apply(codes);
        }
    }
}
