package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code max-staleness} keeps of the promise. */
class StalenessTest extends ProductFixture {
    private static final String FIND = "SELECT count(*) FROM product WHERE sku = '%s'";

    private JdbcGuards instance;

    private Guard guard(Duration staleness) throws Exception {
        admin.execute(script());
        instance = database.instance();
        Guard guard = instance.guard(
                "product-sku",
                instance.resolve("product", List.of("sku")),
                GuardSettings.DEFAULTS.withFalsePositiveRate(1e-9).withMaxStaleness(staleness));
        guard.awaitWarmUp();
        assertSoonAbsent(guard, "unknown");
        return guard;
    }

    @Test
    void aLookupNeedsNothingOfTheServerAndNoWriterSleeps() throws Exception {
        Guard guard = guard(Duration.ofHours(1));
        database.execute(INSERT);
        admin.begin("LOCK " + part("journal"));

        // This is what the user has given up, and it shows that no sync was sent.
        assertThat(check(guard, "new")).isEqualTo(Verdict.ABSENT);
        assertThat(value("SELECT last_value FROM " + part("lease"))).isEqualTo("0");
    }

    @Test
    void aWriteFromElsewhereIsSeenOnceTheTimeHasPassed() throws Exception {
        Guard guard = guard(Duration.ofMillis(100));
        for (int round = 0; round < 5; round++) {
            assertSoonAbsent(guard, "new-" + round);
            database.execute("INSERT INTO product (sku) VALUES ('new-" + round + "')");
            Thread.sleep(101);
            assertNeverAbsent(guard, "new-" + round);
        }
    }

    @Test
    void lookupsGoThroughOnceTheJournalHasBeenUnreadableForThatLong() throws Exception {
        Guard guard = guard(Duration.ofMillis(100));
        admin.begin("LOCK " + part("journal"));
        Thread.sleep(101);
        assertThat(check(guard, "unknown")).isEqualTo(Verdict.NO_SYNC);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                INSERT,
                "UPDATE product SET sku = 'new'",
                "SELECT add_product()",
                "INSERT INTO inbox VALUES (1)",
                "WITH added AS (" + INSERT + " RETURNING 1) TABLE added",
                "BEGIN; " + INSERT + "; COMMIT"
            })
    void thisInstanceSeesItsOwnCommitAtOnce(String write) throws Exception {
        database.execute(
                "CREATE FUNCTION add_product() RETURNS void LANGUAGE sql AS $$" + INSERT + "$$",
                "CREATE TABLE inbox (id int)",
                "CREATE RULE forward AS ON INSERT TO inbox DO " + INSERT);
        Guard guard = guard(Duration.ofHours(1));
        for (boolean autoCommit : new boolean[] {true, false}) {
            database.execute("DELETE FROM product", "INSERT INTO product (sku) VALUES ('old')");
            guard.rebuild().get();
            assertSoonAbsent(guard, "new");
            try (Connection connection = instance.dataSource().getConnection()) {
                connection.setAutoCommit(autoCommit);
                TestDatabase.execute(connection, write);
                assertThat(value(connection, FIND.formatted("new"))).isEqualTo("1");
                if (!autoCommit) {
                    connection.commit();
                }
                assertNeverAbsent(guard, "new");
            }
        }
    }

    @Test
    void anOpenTransactionGoesThrough() throws Exception {
        assertThat(guard(Duration.ofHours(1)).check("unknown", WRITING)).isEqualTo(Verdict.NO_LEASE);
    }
}
