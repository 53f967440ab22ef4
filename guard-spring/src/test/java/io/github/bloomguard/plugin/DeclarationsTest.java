package io.github.bloomguard.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.GuardStatus.Answered;
import io.github.bloomguard.plugin.Shop.Account;
import io.github.bloomguard.spring.BloomGuarded;
import io.github.bloomguard.spring.BloomGuards;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.core.JdbcTemplate;

/** Guards that a repository's type or the properties declare, and what start-up says of mistakes. */
class DeclarationsTest {
    private static final String TABLE = "bloom-guard.guards.Users.table=account";
    private static final String COLUMN = "bloom-guard.guards.Users.column=login";

    private Database database = Database.h2();

    @AfterEach
    void drop() {
        database.close();
    }

    private String refusal(List<Class<?>> beans, String... properties) {
        Throwable failure = catchThrowable(() -> new Shop(database, beans, properties).close());
        assertThat(failure).as("start-up failure").isNotNull();
        return NestedExceptionUtils.getMostSpecificCause(failure).getMessage();
    }

    private static List<String> names(Shop shop) {
        return shop.bean(BloomGuards.class).statuses().stream()
                .map(GuardStatus::name)
                .toList();
    }

    @BloomGuarded
    @NoRepositoryBean
    interface Base<T> extends JpaRepository<T, Long> {}

    interface Accounts extends Base<Account> {}

    @Test
    void aTypeStandsForItsInheritedIdLookupsFromTheFirstCallOn() {
        try (Shop shop = new Shop(database, List.of(Accounts.class))) {
            Accounts accounts = shop.bean(Accounts.class);
            assertThat(shop.guard("account-id").methods())
                    .hasSize(3)
                    .allMatch(method -> method.answered() == Answered.BEFORE_CACHE);
            assertThat(shop.costOf(() -> {
                        assertThat(accounts.findById(404L)).isEmpty();
                        assertThat(accounts.existsById(404L)).isFalse();
                        assertThat(accounts.findAllById(List.of(404L, 405L))).isEmpty();
                    }))
                    .isZero();
            assertThat(accounts.findAllById(List.of(404L, 1L))).hasToString("[ann]");
        }
    }

    interface Lookups {
        Account findById(int id);
    }

    @BloomGuarded
    interface WrittenById extends Lookups, Repository<Account, Long> {
        @Override
        @Query("select a from Account a where a.id = :id")
        Account findById(int id);
    }

    @Test
    void anIdLookupWithAQueryOfItsOwnIsOnProbation() {
        try (Shop shop = new Shop(database, List.of(WrittenById.class))) {
            assertThat(shop.method("findById").answered()).isEqualTo(Answered.ON_PROBATION);
            shop.awaitNoCost(
                    () -> assertThat(shop.bean(Lookups.class).findById(404)).isNull());
            assertThat(shop.method("findById").answered()).isEqualTo(Answered.BEFORE_CACHE);
            assertThat(shop.bean(Lookups.class).findById(1)).hasToString("ann");
        }
    }

    @Test
    void aGuardDeclaredBothWaysIsOneUnderThePropertiesName() {
        try (Shop shop = new Shop(
                database, List.of(Logins.class), TABLE, COLUMN, "bloom-guard.guards.users.false-positive-rate=0.01")) {
            assertThat(names(shop)).containsExactly("users");
            assertThat(shop.guard("Users").methods()).hasSize(1);
            assertThat(shop.guard("users").targetFalsePositiveRate()).isEqualTo(0.01);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"column=shop_id,deleted", "column=SHOP_ID , \"DELETED\"", "column[0]=deleted column[1]=shop_id"})
    void aKeyOfSeveralColumnsIsAListInAnySpelling(String columns) {
        String[] properties = Stream.concat(Stream.of("table=OFFER"), Stream.of(columns.split(" (?=column)")))
                .map(property -> "bloom-guard.guards.offers." + property)
                .toArray(String[]::new);
        try (Shop shop = new Shop(database, List.of(), properties)) {
            String sql = "select id from offer where deleted = ? and shop_id = ?";
            shop.awaitNoCost(() -> assertThat(shop.bean(JdbcTemplate.class).queryForList(sql, 1, 7))
                    .isEmpty());
            assertThat(shop.bean(JdbcTemplate.class).queryForList(sql, 0, 7)).hasSize(50);
        }
    }

    @Test
    void aGuardThatIgnoresCaseAnswersLowerOnBothSides() {
        try (Shop shop = new Shop(database, List.of(), TABLE, COLUMN, "bloom-guard.guards.Users.ignore-case=true")) {
            String sql = "select id from account where lower(login) = lower(?)";
            shop.awaitNoCost(() -> assertThat(shop.bean(JdbcTemplate.class).queryForList(sql, "NOBODY"))
                    .isEmpty());
            assertThat(shop.bean(JdbcTemplate.class).queryForList(sql, "ANN")).hasSize(1);
        }
    }

    @Test
    void applicationHooksAnswerOnlyWhatIsDeclared() {
        String hooks = "bloom-guard.write-hooks=application";
        try (Shop annotated = new Shop(database, List.of(Logins.class), hooks);
                Shop byProperties = new Shop(database, List.of(), hooks, TABLE, COLUMN)) {
            annotated.awaitNoCost(() -> annotated.bean(Logins.class).exists(" nobody"));
            assertThat(annotated.costOf(() -> Logins.isIn(annotated.bean(JdbcTemplate.class), "nobody")))
                    .isEqualTo(2);
            byProperties.awaitNoCost(() -> Logins.isIn(byProperties.bean(JdbcTemplate.class), "nobody"));
        }
    }

    @BloomGuarded
    static class NoRepository {}

    static class Mistakes {
        @BloomGuarded(table = "acount", column = "login")
        public void table(String login) {}

        @BloomGuarded(table = "account", column = "logn")
        public void column(String login) {}

        @BloomGuarded(table = "account", column = "mail", key = "#male")
        public void parameter(String mail) {}

        @BloomGuarded(table = "invoice", column = "id")
        public void unwatched(long id) {}
    }

    interface NoLookup extends Repository<Account, Long> {
        @BloomGuarded
        List<Account> findByLoginOrMail(String login, String mail);
    }

    @Test
    void everyMistakeAndEveryMissingWatchIsReportedAtOnce() {
        database.close();
        database = Database.postgres();
        new Shop(database, List.of(Accounts.class)).close();

        String message = refusal(
                List.of(Accounts.class, Logins.class, Mistakes.class, NoLookup.class, NoRepository.class),
                "bloom-guard.initialize-schema=never",
                "bloom-guard.guards.half.table=offer",
                "bloom-guard.guards.offers.table=offer",
                "bloom-guard.guards.offers.column=id");
        assertThat(message.lines()).hasSize(10);
        assertThat(message)
                .contains("9 problems", "no table 'acount'", "no column 'logn'", "'#male'", "with Or", "'NoRepository'")
                .contains("guards.half: ", "watch('public.invoice', 'id')", "watch('public.account', 'login')")
                .contains("watch('public.offer', 'id')")
                .doesNotContain("watch('public.account', 'id')");
    }

    @Test
    void noHookIsInstalledWhileADeclarationIsWrong() {
        database.close();
        database = Database.postgres();
        assertThat(refusal(List.of(Mistakes.class))).contains("3 problems");
        assertThat(database.outside().queryForObject("select to_regnamespace('bloom_guard') is null", Boolean.class))
                .isTrue();
    }

    @Test
    void twoNamesForOneKeyAreRefused() {
        assertThat(refusal(
                        List.of(),
                        TABLE,
                        COLUMN,
                        "bloom-guard.guards.twin.table=ACCOUNT",
                        "bloom-guard.guards.twin.column=login"))
                .contains("guards.users", "guards.twin", "Remove one");
    }

    @Test
    void anUnknownDatabaseNamesTheSettingThatStartsWithoutGuards() {
        String url = "spring.datasource.url=jdbc:hsqldb:mem:" + UUID.randomUUID();
        String message = refusal(List.of(Logins.class, Accounts.class), url);
        assertThat(message).contains("HSQL", "bloom-guard.mode=off").hasLineCount(1);
        try (Shop shop = new Shop(database, List.of(Logins.class, Accounts.class), url, "bloom-guard.mode=off")) {
            assertThat(names(shop)).isEmpty();
        }
    }
}
