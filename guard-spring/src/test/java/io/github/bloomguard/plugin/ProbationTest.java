package io.github.bloomguard.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.GuardStatus.Answered;
import io.github.bloomguard.spring.BloomGuarded;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.jdbc.core.JdbcTemplate;

/** How a hand-written method earns an answer before its cache, and how it loses that. */
class ProbationTest {
    private final Database database = Database.h2();

    @EnableCaching
    static class Methods {
        static final AtomicBoolean FALLS_BACK = new AtomicBoolean();
        private final JdbcTemplate jdbc;

        Methods(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @BloomGuarded(table = "account", column = "login")
        @Cacheable("logins")
        public boolean cached(String login) {
            return Logins.isIn(jdbc, login);
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean changesItsWays(String login) {
            return Logins.isIn(jdbc, login) || (FALLS_BACK.get() && jdbc.queryForObject("select false", Boolean.class));
        }

        @BloomGuarded(table = "account", column = "login")
        public String withDefault(String login) {
            return Logins.isIn(jdbc, login) ? login : "guest";
        }

        @BloomGuarded(table = "account", column = "login", orThrow = NoSuchElementException.class)
        public void require(String login) {
            if (!Logins.isIn(jdbc, login)) {
                throw new NoSuchElementException("No account named " + login);
            }
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean checksTheLength(String login) {
            if (login.length() > 10) {
                throw new IllegalArgumentException("too long");
            }
            return Logins.isIn(jdbc, login);
        }
    }

    static class Remote {
        @BloomGuarded(table = "account", column = "login")
        @Cacheable("silent")
        public boolean withoutSql(String login) {
            return login.equals("ann");
        }
    }

    static class Outer {
        private final Methods methods;

        Outer(Methods methods) {
            this.methods = methods;
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean outer(String login) {
            return methods.cached(login);
        }
    }

    @AfterEach
    void drop() {
        Methods.FALLS_BACK.set(false);
        database.close();
    }

    private Shop shop(String... properties) {
        return new Shop(database, List.of(Methods.class, Remote.class, Outer.class), properties);
    }

    private static void prove(Shop shop, String method, Consumer<String> call) {
        AtomicInteger next = new AtomicInteger(100_000);
        Shop.soon().until(() -> {
            call.accept("n" + next.incrementAndGet());
            return shop.method(method).answered() == Answered.BEFORE_CACHE;
        });
    }

    private static int size(Shop shop, String cache) {
        return ((Map<?, ?>) shop.bean(CacheManager.class).getCache(cache).getNativeCache()).size();
    }

    @Test
    void aCacheHitProvesNothingAndAProvedMethodSparesItsCache() {
        try (Shop shop = shop()) {
            Methods methods = shop.bean(Methods.class);
            shop.bean(CacheManager.class).getCache("logins").put("nobody", false);
            IntStream.range(0, 50).forEach(call -> methods.cached("nobody"));
            assertThat(shop.method("cached").answered()).isEqualTo(Answered.ON_PROBATION);

            prove(shop, "cached", methods::cached);
            int before = size(shop, "logins");
            IntStream.range(200_000, 210_000)
                    .forEach(key -> assertThat(methods.cached("n" + key)).isFalse());
            assertThat(size(shop, "logins") - before).as("the sample").isBetween(1, 40);
        }
    }

    @Test
    void aMethodWithNoWayToTheDatabaseIsTakenAtItsWord() {
        try (Shop shop = shop()) {
            assertThat(shop.bean(Remote.class).withoutSql("nobody")).isFalse();
            assertThat(shop.method("withoutSql").answered()).isEqualTo(Answered.BEFORE_CACHE);
        }
    }

    @Test
    void theSampleCatchesALaterBreachAndOneWarningSaysWhy() {
        try (Shop shop = shop();
                Logs logs = new Logs(Guard.class)) {
            Methods methods = shop.bean(Methods.class);
            prove(shop, "changesItsWays", methods::changesItsWays);
            Methods.FALLS_BACK.set(true);
            IntStream.range(0, 30_000).forEach(call -> methods.changesItsWays("n200000"));
            Methods.FALLS_BACK.set(false);
            shop.awaitNoCost(() -> methods.changesItsWays("n200000"));

            assertThat(shop.method("changesItsWays").answered()).isEqualTo(Answered.AT_STATEMENT);
            assertThat(logs.warnings)
                    .singleElement()
                    .asString()
                    .contains("account-login", "changesItsWays(", "no lookup")
                    .doesNotContain("n200000");
        }
    }

    @Test
    void anotherResultLeavesTheMethodToThePlugin() {
        try (Shop shop = shop()) {
            shop.awaitNoCost(() ->
                    assertThat(shop.bean(Methods.class).withDefault("nobody")).isEqualTo("guest"));
            assertThat(shop.method("withDefault").answered()).isEqualTo(Answered.AT_STATEMENT);
        }
    }

    @Test
    void anExceptionHasTheMessageThatTheMethodWouldGiveIt() {
        try (Shop shop = shop()) {
            Consumer<String> call =
                    login -> assertThatThrownBy(() -> shop.bean(Methods.class).require(login))
                            .isExactlyInstanceOf(NoSuchElementException.class)
                            .hasMessage("No account named " + login);
            prove(shop, "require", call);
            long before = shop.guard("account-login").endedBeforeCache();
            IntStream.range(1, 10).forEach(key -> call.accept("x" + key));
            assertThat(shop.guard("account-login").endedBeforeCache()).isGreaterThan(before);
        }
    }

    @Test
    void aKeyThatAlsoOccursInTheRestOfTheMessageTeachesNoWrongMessage() {
        try (Shop shop = shop()) {
            shop.awaitNoCost(() -> Logins.isIn(shop.bean(JdbcTemplate.class), "nobody"));
            for (String login : List.of("n", "n", "n", "x", "y")) {
                assertThatThrownBy(() -> shop.bean(Methods.class).require(login))
                        .hasMessage("No account named " + login);
            }
        }
    }

    @Test
    void aLongerKeyThanAnyBeforeStillMeetsTheMethodsOwnCheck() {
        try (Shop shop = shop()) {
            prove(shop, "checksTheLength", shop.bean(Methods.class)::checksTheLength);
            assertThatThrownBy(() -> shop.bean(Methods.class).checksTheLength("n12345678901"))
                    .hasMessage("too long");
        }
    }

    @Test
    void aCallThroughTwoGuardedMethodsAndItsStatementIsCountedOnce() {
        try (Shop shop = shop()) {
            Outer outer = shop.bean(Outer.class);
            IntStream.range(0, 3_000).forEach(key -> outer.outer(key % 3 == 0 ? "ann" : "n" + key));
            assertThat(shop.guard("account-login").lookups().values().stream()
                            .mapToLong(Long::longValue)
                            .sum())
                    .isEqualTo(3_000);
            assertThat(shop.method("outer").answered()).isEqualTo(Answered.BEFORE_CACHE);
        }
    }

    @Test
    void shadowModeCountsBothPlacesAndStopsNothing() {
        try (Shop shop = shop("bloom-guard.mode=shadow")) {
            Methods methods = shop.bean(Methods.class);
            prove(shop, "changesItsWays", methods::changesItsWays);
            Shop.soon()
                    .until(() -> !Logins.isIn(shop.bean(JdbcTemplate.class), "nobody")
                            && shop.guard("account-login").endedAtStatement() > 0);
            GuardStatus before = shop.guard("account-login");

            assertThat(shop.costOf(() -> methods.changesItsWays("n200000"))).isEqualTo(2);
            assertThat(shop.costOf(() -> Logins.isIn(shop.bean(JdbcTemplate.class), "nobody")))
                    .isEqualTo(2);
            GuardStatus after = shop.guard("account-login");
            assertThat(after.endedBeforeCache() - before.endedBeforeCache()).isEqualTo(1);
            assertThat(after.endedAtStatement() - before.endedAtStatement()).isEqualTo(1);
        }
    }

    @Test
    void shadowModeCountsAStatementThatFindsARowWhichTheHooksMissed() {
        try (Shop shop = shop(
                "bloom-guard.mode=shadow",
                "bloom-guard.write-hooks=application",
                "bloom-guard.guards.users.table=account",
                "bloom-guard.guards.users.column=login")) {
            database.outside().update("insert into account values (9, 'unseen', null)");
            Shop.soon()
                    .until(() -> Logins.isIn(shop.bean(JdbcTemplate.class), "unseen")
                            && shop.guard("users").statementDifferences() > 0);
        }
    }
}
