package io.github.bloomguard.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.github.bloomguard.hooks.Shop.Book;
import io.github.bloomguard.hooks.Shop.Cart;
import io.github.bloomguard.hooks.Shop.Line;
import io.github.bloomguard.hooks.Shop.Owner;
import io.github.bloomguard.spring.BloomGuards;
import jakarta.persistence.EntityManagerFactory;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Month;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.slf4j.LoggerFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What application hooks do on any database, for a user who can only read and write rows. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApplicationHooksContract {
    private static final long ABSENT = 999_999;

    final List<String> warnings = Collections.synchronizedList(new ArrayList<>());
    private ConfigurableApplicationContext app;
    private BloomGuards guards;
    private Shop.Finders passes;
    private Shop.Books books;
    private Shop.Carts carts;
    private Shop.Notes notes;
    private TransactionTemplate transaction;

    /** Creates the schema, and returns the arguments that connect to it. */
    abstract String[] database();

    @BeforeAll
    void start() {
        app = new SpringApplicationBuilder(Shop.class)
                .properties(
                        "bloom-guard.write-hooks=application",
                        "bloom-guard.false-positive-rate=1e-9",
                        "spring.jpa.hibernate.ddl-auto=none",
                        "logging.level.io.github.bloomguard.spring.BloomGuards=warn",
                        "spring.jpa.properties.hibernate.jdbc.batch_size=5")
                .initializers(context -> {
                    var appender = new AppenderBase<ILoggingEvent>() {
                        @Override
                        protected void append(ILoggingEvent event) {
                            warnings.add(event.getFormattedMessage());
                        }
                    };
                    appender.start();
                    ((Logger) LoggerFactory.getLogger(BloomGuards.class)).addAppender(appender);
                })
                .run(database());
        guards = app.getBean(BloomGuards.class);
        passes = app.getBean(Shop.Finders.class);
        books = app.getBean(Shop.Books.class);
        carts = app.getBean(Shop.Carts.class);
        notes = app.getBean(Shop.Notes.class);
        transaction = new TransactionTemplate(app.getBean(PlatformTransactionManager.class));
        // Until a lookup has been seen to find nothing it always runs, and so would find a row that the hooks have
        // missed.
        assertAllStopAbsentKeys();
    }

    @AfterAll
    void stop() {
        ((Logger) LoggerFactory.getLogger(BloomGuards.class)).detachAndStopAllAppenders();
        app.close();
    }

    @BeforeEach
    void settle() {
        await().pollDelay(Duration.ZERO)
                .until(() -> guards.awaitReady(Duration.ZERO)
                        && guards.statuses().stream().noneMatch(status -> status.rebuilding()));
    }

    /** The keys must have come from the hooks, and not from a rebuild or a guard that lets everything through. */
    private void withoutRebuild(Runnable test) {
        List<Long> before =
                guards.statuses().stream().map(status -> status.rebuilds()).toList();
        test.run();
        settle();
        assertThat(guards.statuses().stream().map(status -> status.rebuilds()).toList())
                .isEqualTo(before);
        assertAllStopAbsentKeys();
    }

    private void assertAllStopAbsentKeys() {
        List.<BooleanSupplier>of(
                        () -> passes.bookId(ABSENT),
                        () -> passes.shelf("no"),
                        () -> passes.price(BigDecimal.TEN),
                        () -> passes.chapterOf(ABSENT),
                        () -> passes.link(ABSENT, ABSENT),
                        () -> passes.cartId(ABSENT),
                        () -> passes.owner("no"),
                        () -> passes.line(ABSENT, "no"),
                        () -> passes.slot(ABSENT),
                        () -> passes.sign("no"),
                        () -> passes.note("no"),
                        () -> passes.noteId(ABSENT))
                .forEach(this::assertStops);
        // The entities convert these keys.
        assertStopsAtStatement("book_tag-tag", () -> passes.tag("no"));
        assertStopsAtStatement("book-day_name", () -> books.existsByDayName(DayOfWeek.MONDAY));
        assertStopsAtStatement(
                "slot-month_number", () -> app.getBean(Shop.Slots.class).existsByMonthNumber(Month.JUNE));
    }

    private void assertStopsAtStatement(String guard, BooleanSupplier absent) {
        long before = guards.status(guard).orElseThrow().endedAtStatement();
        soon().until(() ->
                !absent.getAsBoolean() && guards.status(guard).orElseThrow().endedAtStatement() > before);
    }

    private static ConditionFactory soon() {
        return await().pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(2));
    }

    /** Probation, or the sample that is watched after it, rightly lets any one call run. */
    private void assertStops(BooleanSupplier absent) {
        soon().until(() -> {
            int before = passes.calls();
            assertThat(absent.getAsBoolean()).isFalse();
            return passes.calls() == before;
        });
    }

    @Test
    void seesWhatHibernateInsertsAndUpdates() {
        withoutRebuild(() -> {
            Book other = books.save(Book.of("other"));
            Book book = Book.of("first");
            book.place = new Shop.Place("top");
            book.price = new BigDecimal("2.555");
            book.dayName = DayOfWeek.FRIDAY;
            book.chapters.add(new Shop.Chapter());
            book.tags.add("new");
            book.links.add(other);
            long id = books.save(book).id;
            assertThat(List.of(
                            books.existsByIsbn("first"),
                            books.existsByDayName(DayOfWeek.FRIDAY),
                            passes.bookId(id),
                            passes.shelf("top"),
                            passes.price(new BigDecimal("2.56")),
                            passes.chapterOf(id),
                            passes.tag("#new"),
                            passes.link(id, other.id)))
                    .containsOnly(true);
            transaction.executeWithoutResult(status -> books.findById(id).orElseThrow().isbn = "second");
            assertThat(books.existsByIsbn("second")).isTrue();
        });
    }

    @Test
    void seesAStatelessSession() {
        withoutRebuild(() -> {
            Book book = Book.of("stateless");
            stateless(session -> session.insert(book));
            assertThat(books.existsByIsbn("stateless")).isTrue();
            assertThat(passes.bookId(book.id)).isTrue();
        });
    }

    @Test
    void seesUpsertsOfAnOrdinalEnum() {
        withoutRebuild(() -> {
            Shop.Slots slots = app.getBean(Shop.Slots.class);
            Shop.Slot slot = new Shop.Slot();
            slot.id = 7;
            for (Month month : List.of(Month.MARCH, Month.MAY)) {
                slot.monthNumber = month;
                stateless(session -> session.upsert(slot));
                assertThat(passes.slot(7)).isTrue();
                assertThat(slots.existsByMonthNumber(month)).isTrue();
            }
        });
    }

    @Test
    void customSqlCausesARebuild() {
        Shop.Sign sign = new Shop.Sign();
        sign.label = "in";
        stateless(session -> session.insert(sign));
        assertThat(passes.sign("IN")).isTrue();
        settle();
        sign.label = "out";
        stateless(session -> session.update(sign));
        assertThat(passes.sign("OUT")).isTrue();
        settle();
        assertThat(passes.sign("OUT")).isTrue();
        assertStops(() -> passes.sign("out"));
    }

    private void stateless(Consumer<StatelessSession> work) {
        app.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class).inStatelessTransaction(work);
    }

    @Test
    void seesAnnotatedRepositoryQueriesWithCompositeKeys() {
        withoutRebuild(() -> {
            books.link(901, 902);
            assertThat(passes.link(902, 901)).isTrue();
            long cart =
                    carts.save(new Cart(null, null, List.of(new Line("old")))).id();
            carts.replaceLines(cart, "new");
            assertThat(passes.line(cart, "new")).isTrue();
        });
    }

    @Test
    void seesAnAggregateAndItsChildren() {
        withoutRebuild(() -> {
            long id = carts.save(new Cart(null, new Owner("ann"), List.of(new Line("a"), new Line("b"))))
                    .id();
            assertThat(List.of(passes.cartId(id), passes.owner("ann"), passes.line(id, "a"), passes.line(id, "b")))
                    .containsOnly(true);
            carts.save(new Cart(id, new Owner("bob"), List.of(new Line("c"))));
            assertThat(List.of(passes.owner("bob"), passes.line(id, "c"))).containsOnly(true);
        });
    }

    @Test
    void aResultKeyIsFoundBeforeItsMethodReturns() {
        withoutRebuild(() -> {
            List<Long> ids = notes.add(
                    List.of("x", "y"), id -> assertThat(passes.noteId(id)).isTrue());
            assertThat(ids).hasSize(2).allMatch(passes::noteId);
            assertThat(List.of("x", "y")).allMatch(passes::note);
        });
    }

    @Test
    void aKeyThatCannotBeWorkedOutCausesARebuild() {
        notes.addUnderAFailingKey("secret");
        assertThat(passes.note("secret")).isTrue();
        settle();
        assertThat(passes.note("secret")).isTrue();
        assertStops(() -> passes.note("no"));
    }

    @Test
    void aRebuildWaitsForEachKindOfOpenWriter() {
        acrossARebuild("book-isbn", () -> books.save(Book.of("open")));
        assertThat(books.existsByIsbn("open")).isTrue();
        acrossARebuild("cart-owner_name", () -> carts.save(new Cart(null, new Owner("open"), List.of())));
        assertThat(passes.owner("open")).isTrue();
        acrossARebuild("note-code", () -> notes.add(List.of("open"), id -> {}));
        assertThat(passes.note("open")).isTrue();
    }

    private void acrossARebuild(String guard, Runnable write) {
        transaction
                .execute(status -> {
                    write.run();
                    CompletableFuture<Void> rebuilt = guards.rebuild(guard);
                    assertThatThrownBy(() -> rebuilt.get(200, TimeUnit.MILLISECONDS))
                            .isInstanceOf(TimeoutException.class);
                    return rebuilt;
                })
                .join();
    }

    @Test
    void noRowIsMissedWhileWritersReadersAndRebuildsRace() throws Exception {
        var threads = Executors.newFixedThreadPool(3);
        try {
            List<Future<?>> writers = List.of(
                    threads.submit(() -> race(key -> books.save(Book.of(key)), books::existsByIsbn)),
                    threads.submit(() ->
                            race(key -> carts.save(new Cart(null, new Owner(key), List.of())), passes::owner)),
                    threads.submit(() -> race(key -> notes.add(List.of(key), id -> {}), passes::note)));
            while (!writers.stream().allMatch(Future::isDone)) {
                List.of("book-isbn", "cart-owner_name", "note-code")
                        .forEach(name -> guards.rebuild(name).join());
            }
            for (Future<?> writer : writers) {
                writer.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    private void race(Consumer<String> write, Predicate<String> found) {
        for (int number = 0; number < 100; number++) {
            String key = "race-" + number;
            transaction.executeWithoutResult(status -> {
                write.accept(key);
                LockSupport.parkNanos(3_000_000);
            });
            assertThat(found.test(key)).as(key).isTrue();
        }
    }

    @Test
    void pointsOutWritesThatItCannotSee() {
        assertThat(warnings)
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line)
                                .containsIgnoringCase(".book has")
                                .contains("Books.renameAll"),
                        line -> assertThat(line)
                                .containsIgnoringCase(".idle has")
                                .contains("no entity or @BloomWrite"));
    }
}
