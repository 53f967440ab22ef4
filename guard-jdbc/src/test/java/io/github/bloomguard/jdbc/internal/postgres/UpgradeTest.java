package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.jdbc.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From the released version 1 of schema bloom_guard, in place. */
class UpgradeTest extends ProductFixture {
    private static final String WATCHES = """
            SELECT string_agg(concat_ws(' ', relation, columns, lease_ms, deletes), '; ' ORDER BY relation::text, columns)
            FROM bloom_guard.watches""";

    private static String released() throws IOException {
        try (InputStream script = UpgradeTest.class.getResourceAsStream("/released/postgresql-1.sql")) {
            return new String(script.readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @CsvSource({"app, script", "app, always", "postgres, script"})
    void everyWatchKeepsItsSettingsAndNoWriterFails(String installer, String way) throws Exception {
        as(installer).execute(released());
        database.execute(
                "CREATE TABLE \"Odd Stock\" (\"Site\" int, sku text) PARTITION BY LIST (\"Site\")",
                "CREATE TABLE rest PARTITION OF \"Odd Stock\" DEFAULT",
                WATCH,
                "SELECT bloom_guard.watch('product', 'id', lease_ms => 0)",
                "SELECT bloom_guard.watch('\"Odd Stock\"', ARRAY['sku', '\"Site\"'], lease_ms => 25, deletes => true)");
        AtomicBoolean writing = new AtomicBoolean(true);
        Connection writer = database.connect();
        Future<Integer> written = inBackground(() -> {
            int rows = 0;
            while (writing.get()) {
                TestDatabase.execute(
                        writer,
                        "INSERT INTO rest VALUES (1, 'x'); INSERT INTO product (sku) VALUES ('k" + ++rows + "')");
            }
            return rows;
        });
        soon().until(() -> Integer.parseInt(value("SELECT count(*) FROM product")) > 5);

        if (way.equals("script")) {
            assertThatThrownBy(() -> passiveGuard(database)).hasMessageContaining("must be upgraded to 2");
            as(installer).execute(script());
        }
        Guard guard = way.equals("script") ? passiveGuard(database) : guard();
        writing.set(false);

        assertNeverAbsent(
                guard,
                IntStream.rangeClosed(1, written.get()).mapToObj(n -> "k" + n).toArray());
        assertThat(value(WATCHES)).isEqualTo("\"Odd Stock\" {sku,Site} 25 t; product {id} 0 f; product {sku} f");
        assertThat(value("SELECT count(*) FROM pg_class WHERE relname ~ '^journal_[0-9a-f]+$'"))
                .isEqualTo("3");
        assertThat(value("SELECT bloom_guard.ddl_waits()")).isEqualTo(installer.equals("app") ? "f" : "t");
        database.execute("ALTER TABLE product ALTER sku TYPE varchar(200)", INSERT);
        assertNeverAbsent(guard, "new");
    }

    /** It sends what the released library sends, which takes a missing function for the end of its journal. */
    @Test
    void anOldInstancesLeaseIsWaitedOutAndItGetsNoOther() throws Exception {
        database.execute(released(), "SELECT bloom_guard.watch('product', 'sku', lease_ms => 1000)");
        Connection old = database.connect();
        String watch = value(old, "SELECT watch FROM bloom_guard.attach('public', 'product', '{sku}')");
        String sync =
                "SELECT outcome FROM bloom_guard.sync('public', 'product', '%s', pg_current_snapshot(), true, false)"
                        .formatted(watch);
        String script = script();
        long sent = System.nanoTime();
        assertThat(value(old, sync)).isEqualTo("leased");

        database.execute(script, INSERT);

        assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThan(Duration.ofSeconds(1));
        assertThatThrownBy(() -> value(old, sync)).hasFieldOrPropertyWithValue("SQLState", "42883");
        database.execute(released());
        assertThat(value("SELECT bloom_guard.version()")).isEqualTo("2");
    }

    @Test
    void aTableOfAnotherOwnerKeepsItsTriggersAndStaysGuarded() throws Exception {
        String installer = newRole();
        database.execute("GRANT CREATE ON DATABASE " + name() + " TO " + installer);
        as(installer).execute(released());
        database.execute(WATCH, "INSERT INTO product (sku) VALUES ('x')");
        assertThatThrownBy(() -> database.execute(script())).hasMessageContaining("belongs to " + installer);

        as(installer).execute(script());

        Guard guard = passiveGuard(database);
        database.execute(INSERT, "UPDATE product SET sku = 'changed' WHERE sku = 'x'");
        assertNeverAbsent(guard, "new", "changed");
        assertThat(guard.status().rebuilds()).isOne();
        database.execute(WATCH, "ALTER TABLE product ALTER sku TYPE text");
        assertThat(value(WATCHES)).isEqualTo("product {sku} f");
    }

    @Test
    void theUpgradeWaitsForALongWriterWithoutQueueingOthers() throws Exception {
        database.execute(released(), WATCH);
        Connection slow = database.begin("INSERT INTO product (sku) VALUES ('slow')");
        Connection installer = database.connect();
        Future<Boolean> upgrading = inBackground(() -> OwnSessions.execute(installer, script()));
        awaitLockWaiter();
        database.execute("SET lock_timeout = '3s'", INSERT);
        slow.commit();
        upgrading.get();
        assertNeverAbsent(passiveGuard(database), "slow", "new");
    }

    @Test
    void theUpgradeFindsTheOrderInWhichTrafficLocksTheTables() throws Exception {
        database.execute(
                released(), "CREATE TABLE purchase (id int)", WATCH, "SELECT bloom_guard.watch('purchase', 'id')");
        AtomicBoolean writing = new AtomicBoolean(true);
        List<Future<Boolean>> writers = new ArrayList<>();
        for (int count = 0; count < 6; count++) {
            Connection writer = database.connect();
            writers.add(inBackground(() -> {
                while (writing.get()) {
                    OwnSessions.execute(
                            writer,
                            "INSERT INTO purchase VALUES (1); SELECT pg_sleep(0.01); INSERT INTO product DEFAULT VALUES");
                }
                return true;
            }));
        }
        soon().until(() -> Integer.parseInt(value("SELECT count(*) FROM purchase")) > 20);
        try {
            database.execute(script());
        } finally {
            writing.set(false);
        }
        for (Future<Boolean> writer : writers) {
            assertThat(writer.get()).isTrue();
        }
        assertThat(value(WATCHES)).isEqualTo("product {sku} f; purchase {id} f");
    }

    @Test
    void theLineageChangesSoThatNoStoredFilterIsCaughtUpFromTheNewJournal() throws Exception {
        database.execute(released(), WATCH);
        String lineage = "SELECT lineage FROM bloom_guard.attach('public', 'product', '{sku}')";
        String before = value(lineage);
        database.execute(script());
        assertThat(value(lineage)).isNotNull().isNotEqualTo(before);
    }
}
