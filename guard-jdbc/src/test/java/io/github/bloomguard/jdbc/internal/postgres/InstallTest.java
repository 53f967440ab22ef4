package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.start;
import static io.github.bloomguard.jdbc.TestDatabase.warm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.bloomguard.Guard;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallTest extends ProductFixture {

    @Test
    void psqlInstallsWithoutASuperuserAndASecondRunChangesNothing(@TempDir Path folder) throws Exception {
        String file = Files.writeString(folder.resolve("install.sql"), script()).toString();
        server.client("psql", database.url(), "-X", "-v", "ON_ERROR_STOP=1", "-f", file, "-c", WATCH);
        Guard guard = passiveGuard(database);
        server.client("psql", database.url(), "-X", "-v", "ON_ERROR_STOP=1", "-f", file, "-c", WATCH, "-c", INSERT);
        assertNeverAbsent(guard, "new");
        assertThat(guard.status().rebuilds()).isEqualTo(1);
    }

    @Test
    void severalInstancesInstallAtOnce() throws Exception {
        List<JdbcGuards> instances =
                IntStream.range(0, 4).mapToObj(n -> database.instance()).toList();
        List<Future<Guard>> guards = instances.stream()
                .map(instance -> inBackground(() -> ready(instance)))
                .toList();
        for (Future<Guard> guard : guards) {
            guard.get();
        }
        database.execute(INSERT);
        for (Future<Guard> guard : guards) {
            assertNeverAbsent(guard.get(), "new");
        }
        assertThat(value("SELECT count(*) FROM bloom_guard.watches")).isEqualTo("1");
    }

    @Test
    void aSecondInstallerWaitsForTheFirst() throws Exception {
        Connection first = database.begin(script());
        Connection second = database.connect();
        Future<Boolean> installing = inBackground(() -> OwnSessions.execute(second, script()));
        soon().until(() -> value(
                        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                .equals("1"));
        first.commit();
        installing.get();
        assertThat(value(second, "SELECT bloom_guard.version()")).isEqualTo("2");
    }

    @Test
    void watchingWaitsForALockWithoutQueueingOtherWriters() throws Exception {
        database.execute(script());
        Connection slow = database.begin("INSERT INTO product (sku) VALUES ('slow')");
        Connection installer = database.connect();
        Future<String> watching = inBackground(() -> value(installer, WATCH));
        awaitLockWaiter();
        database.execute("SET lock_timeout = '3s'", INSERT);
        assertThatThrownBy(() -> database.execute("SELECT bloom_guard.watch('product', 'id', wait => '0')"))
                .hasMessageContaining("stayed locked");
        slow.commit();
        watching.get();
        assertNeverAbsent(passiveGuard(database), "slow", "new");
    }

    @Test
    void watchingASecondTableGivesUpSoonIfWritersWaitForTheFirst() throws Exception {
        database.execute(script(), "CREATE TABLE purchase (id int)");
        Connection writer = database.begin("INSERT INTO purchase VALUES (1)");
        Connection migration = database.begin(WATCH, "SET statement_timeout = '20s'");
        Future<Boolean> write = inBackground(() -> OwnSessions.execute(writer, INSERT));
        awaitLockWaiter();

        assertThatThrownBy(() -> value(migration, "SELECT bloom_guard.watch('purchase', 'id')"))
                .hasMessageContaining("a transaction of its own");
        assertThat(write.get()).isFalse();
    }

    @Test
    void twoFirstWatchesAtOnceBothSucceed() throws Exception {
        admin.execute(script());
        database.execute("CREATE TABLE purchase (id int)");
        for (int round = 0; round < 10; round++) {
            Connection other = database.connect();
            Future<String> watching = inBackground(() -> value(other, "SELECT bloom_guard.watch('purchase', 'id')"));
            value(database.connect(), WATCH);
            watching.get();
            assertThat(value("SELECT count(*) FROM pg_event_trigger")).isEqualTo("3");
            database.execute("SELECT bloom_guard.unwatch(relation, columns) FROM bloom_guard.watches");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"begin", "loop", "by"})
    void aKeyColumnMayHaveANameThatOnlyPlpgsqlReserves(String column) throws Exception {
        database.execute("CREATE TABLE odd (" + column + " int, body text)");
        Guard guard = warm(database.instance(), "odd", column);
        database.execute("INSERT INTO odd VALUES (1)", "UPDATE odd SET " + column + " = 2");
        assertNeverAbsent(guard, 1, 2);
        assertThat(guard.status().rebuilds()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"Key\"", "\"Key\",select"})
    void theSqlInTheStartUpMessageWorksAsPrinted(String key) throws Exception {
        String table = "\"Bob's \\ order\"";
        String[] columns = key.split(",");
        database.execute("CREATE TABLE " + table + " (\"Key\" int, key int, \"select\" int)");
        JdbcGuards instance = passive(database);
        String missing = catchThrowable(() -> start(instance, table, columns)).getMessage();
        assertThat(missing).contains("classpath:db/bloom-guard/postgresql");
        database.execute(script());
        String unwatched = catchThrowable(() -> start(instance, table, columns)).getMessage();
        String sql = unwatched.substring(unwatched.indexOf("SELECT"));
        assertThat(missing).contains(sql);
        database.execute(sql);
        Guard guard = warm(instance, table, columns);
        database.execute("INSERT INTO " + table + " VALUES (1, 2, 3)");
        assertNeverAbsent(guard, columns.length == 1 ? (Object) 1 : List.of(1, 3));
    }

    @Test
    void namesAsPeopleTypeThemMeanOneWatch() throws Exception {
        watch(10);
        String journal = part("journal");
        for (String names : List.of(
                "'PRODUCT', 'SKU'",
                "'public.Product', ' Sku '",
                "'\"product\"', '\"sku\"'",
                "'product', ARRAY['sku']")) {
            database.execute("SELECT bloom_guard.watch(" + names + ")");
        }
        assertThat(value("SELECT string_agg('bloom_guard.journal_' || id, ' ') FROM bloom_guard.watches"))
                .isEqualTo(journal);
        assertThat(value("SELECT bloom_guard.unwatch('Product', 'SKU')")).isEqualTo("t");
        assertThat(value(UNWATCH)).isEqualTo("f");
    }

    @Test
    void badArgumentsAreRefusedWithTheirCause() throws Exception {
        database.execute(script(), "CREATE VIEW listing AS SELECT sku FROM product");
        assertRefused("'product', 'skew'", "has no column skew");
        assertRefused("'product', ARRAY['sku', 'SKU']", "different columns");
        assertRefused("'product', 'sku', lease_ms => -1", "from 0 to 1000");
        assertRefused("'listing', 'sku'", "is a view");
    }

    private void assertRefused(String arguments, String cause) {
        assertThatThrownBy(() -> database.execute("SELECT bloom_guard.watch(" + arguments + ")"))
                .hasMessageContaining(cause);
    }
}
