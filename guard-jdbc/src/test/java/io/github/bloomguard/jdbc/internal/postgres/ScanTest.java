package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.servers.PgBouncer;
import io.github.bloomguard.servers.PostgresServer;
import io.github.bloomguard.spi.KeySource;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A scan gives every row once or fails, and harms nobody meanwhile. */
class ScanTest extends ProductFixture {
    private static final int ROWS = 20_000;
    private static final String FILL =
            "INSERT INTO item SELECT n, n || repeat('x', 100) FROM generate_series(1, " + ROWS + ") n";
    private static final String PLAIN = "CREATE TABLE item (id int, sku text); CREATE INDEX ON item (sku); " + FILL;
    private static final String PARTITIONED = """
            CREATE TABLE item (id int, sku text) PARTITION BY RANGE (id);
            CREATE TABLE low PARTITION OF item FOR VALUES FROM (0) TO (10000);
            CREATE TABLE high (sku text, id int);
            ALTER TABLE item ATTACH PARTITION high FOR VALUES FROM (10000) TO (100000);
            CREATE INDEX ON item (sku);
            """ + FILL;
    private static final String OTHERS =
            " FROM pg_stat_activity WHERE datname = current_database() AND backend_xmin IS NOT NULL"
                    + " AND backend_type = 'client backend' AND pid <> pg_backend_pid()";

    /** Each leads to another way of reading a partitioned table. */
    enum Rights {
        OWNER,
        TABLE,
        COLUMNS
    }

    private int patienceMs = 30_000;

    @ParameterizedTest
    @CsvSource({"false, OWNER", "false, COLUMNS", "true, OWNER", "true, TABLE", "true, COLUMNS"})
    void rowsThatMoveOrGoDuringAScanAreGivenOnce(boolean partitioned, Rights rights) throws Exception {
        database.execute(partitioned ? PARTITIONED : PLAIN);
        List<Object> keys = scan(
                source(rights, "sku"),
                () -> database.execute(
                        "DELETE FROM item WHERE id % 7 = 0",
                        "UPDATE item SET id = 20000 - id, sku = 'z' || sku WHERE id % 5 = 0", "VACUUM item"));
        assertWhole(keys);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFrozenClientHoldsNoLock(boolean behindPgBouncer) throws Exception {
        // Far more than the sockets' buffers hold.
        database.execute("CREATE TABLE item AS SELECT repeat('x', 900) || generate_series(1, 20000) sku");
        TestDatabase login = database;
        if (behindPgBouncer) {
            PgBouncer bouncer = database.closeLater(PgBouncer.start(server, "default_pool_size=1"));
            login = database.closeLater(new TestDatabase(bouncer.url(name(), PostgresServer.APP)));
        }
        List<Object> keys = scan(
                source(login, "item", "sku"),
                () -> database.execute("SET lock_timeout = '2s'; ALTER TABLE item ADD COLUMN note text"));
        assertThat(keys.size()).isEqualTo(ROWS);
    }

    @Test
    void aFrozenClientLosesItsSnapshot() throws Exception {
        database.execute("CREATE TABLE item AS SELECT repeat('x', 900) || generate_series(1, 20000) sku");
        patienceMs = 1_500;
        KeySource source = source(Rights.OWNER, "sku");
        List<Object> keys = new ArrayList<>();
        assertThatThrownBy(() -> source.scan(key -> {
                    if (keys.add(key) && keys.size() == 5_000) {
                        soon().until(() -> value("SELECT count(*)" + OTHERS).equals("0"));
                    }
                }))
                .isInstanceOf(SQLException.class);
    }

    @Test
    void aScanThatWaitsForOnePartitionLetsGoOfTheOthers() throws Exception {
        database.execute(PARTITIONED);
        KeySource source = source(Rights.TABLE, "sku");
        Connection locker = database.begin("LOCK TABLE high");
        Future<List<Object>> scanned = inBackground(() -> scan(source, () -> {}));
        awaitWaiterOn("high");
        database.execute("SET lock_timeout = '2s'; ALTER TABLE low ALTER id SET DEFAULT 1");
        locker.commit();
        assertWhole(scanned.get());
    }

    /** The first comparison with the end of a range hangs, as a read from a stalled disk would. */
    @Test
    void aRangeThatTakesTooLongIsGivenUpForASmallerOne() throws Exception {
        admin.execute("""
                CREATE EXTENSION citext; CREATE SEQUENCE calls; GRANT USAGE ON calls TO PUBLIC;
                CREATE FUNCTION slow_order(citext, citext) RETURNS bool LANGUAGE plpgsql IMMUTABLE STRICT
                  AS 'BEGIN IF nextval(''public.calls'') = 1 THEN PERFORM pg_sleep(20); END IF;
                      RETURN public.citext_cmp($1, $2) > 0; END';
                UPDATE pg_operator SET oprcode = 'slow_order'::regproc WHERE oid = '>(citext, citext)'::regoperator""");
        database.execute("CREATE TABLE item AS SELECT generate_series(1, 300)::text::citext sku");
        KeySource source = source(Rights.COLUMNS, "sku");
        Future<List<Object>> scanned = inBackground(() -> scan(source, () -> {}));
        soon().until(() -> value("SELECT count(*)" + OTHERS + " AND wait_event = 'PgSleep'")
                .equals("1"));
        database.execute("SET lock_timeout = '2s'; ALTER TABLE item ADD COLUMN note text");
        assertThat(scanned.get()).hasSize(300).doesNotHaveDuplicates();
    }

    @Test
    void anEstimateHoldsNoLockForLong() throws Exception {
        String role = newRole();
        database.execute(PLAIN, "GRANT SELECT ON item TO " + role);
        KeySource source = source(as(role), "item", "sku");
        database.execute(
                "ALTER TABLE item ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY slow ON item USING (pg_sleep(20) IS NOT NULL)");
        Future<Long> estimate = inBackground(source::estimateKeys);
        soon().until(() -> value("SELECT count(*)" + OTHERS + " AND wait_event = 'PgSleep'")
                .equals("1"));
        database.execute("SET lock_timeout = '2s'; ALTER TABLE item ADD COLUMN note text");
        assertThat(estimate.get()).isBetween(ROWS / 4L, ROWS * 4L);
    }

    @Test
    void aRolesTimeOutsDoNotEndAScan() throws Exception {
        String role = newRole();
        database.execute(PLAIN, "GRANT SELECT ON item TO " + role);
        for (String setting : Rows.list(
                admin.connect(),
                "SELECT name FROM pg_settings WHERE name ~ '^(statement|transaction|idle_in_transaction_session)_timeout'",
                row -> row.getString(1))) {
            admin.execute("ALTER ROLE " + role + " SET " + setting + " = 500");
        }
        admin.execute("ALTER ROLE " + role + " SET default_transaction_isolation = serializable");
        assertWhole(scan(source(as(role), "item", "sku"), () -> {
            Thread.sleep(700);
            assertThat(value("SELECT count(*) FROM pg_locks WHERE mode = 'SIReadLock' AND relation = 'item'::regclass"))
                    .isEqualTo("0");
        }));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "false | OWNER | TRUNCATE item",
                "false | COLUMNS | ALTER TABLE item ALTER id TYPE bigint",
                "false | OWNER | ALTER TABLE item RENAME TO former; CREATE TABLE item (LIKE former)",
                "false | OWNER | ALTER TABLE item DROP sku, ADD sku text",
                "true | OWNER | TRUNCATE low",
                "true | TABLE | ALTER TABLE item ALTER sku TYPE varchar(200)",
                "true | COLUMNS | ALTER TABLE item DETACH PARTITION high",
                "true | OWNER | CREATE TABLE more PARTITION OF item DEFAULT"
            })
    void aScanFailsIfDdlPutsItsRowsOutOfReach(boolean partitioned, Rights rights, String change) throws Exception {
        database.execute(partitioned ? PARTITIONED : PLAIN);
        KeySource source = source(rights, "sku");
        assertThatThrownBy(() -> scan(source, () -> database.execute(change))).hasMessageContaining("during its scan");
    }

    @Test
    void aScanByKeyKeepsItsOrderWhenTheCollationChanges() throws Exception {
        database.execute("""
                CREATE TABLE item (sku text COLLATE "C");
                INSERT INTO item SELECT chr(65 + n % 26 + n % 2 * 32) || n FROM generate_series(1, 3000) n""");
        assertThat(scan(
                        source(Rights.COLUMNS, "sku"),
                        () -> database.execute("ALTER TABLE item ALTER sku TYPE text COLLATE \"und-x-icu\"")))
                .hasSize(3_000)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource(names = {"OWNER", "COLUMNS"})
    void oddTextAndRepeatedKeysAreGivenAsTheyAre(Rights rights) throws Exception {
        admin.execute("CREATE SCHEMA ext; GRANT USAGE ON SCHEMA ext TO PUBLIC; CREATE EXTENSION citext SCHEMA ext");
        database.execute("""
                CREATE TABLE "it'em $$ %s" ("a""\\?" text, k0 ext.citext); CREATE INDEX ON "it'em $$ %s" (k0, "a""\\?");
                INSERT INTO "it'em $$ %s" SELECT odd, chr(65 + n % 26 + n % 2 * 32) || n / 2
                FROM unnest(ARRAY['', NULL, chr(31), chr(27) || 's', chr(27) || chr(31), '"{,\\', 'é😀']) odd,
                     generate_series(1, 200) n, generate_series(1, 2)""");
        KeySource source =
                source(login(rights, "\"it'em $$ %s\"", "\"a\"\"\\?\", k0"), "\"it'em $$ %s\"", "\"a\"\"\\?\"", "k0");
        List<Object> stored = Rows.list(
                database.connect(),
                "SELECT * FROM \"it'em $$ %s\" t WHERE t IS NOT NULL",
                row -> source.canonical(List.of(row.getString(1), row.getString(2))));
        assertThat(sorted(scan(source, () -> {}))).hasSize(2_400).isEqualTo(sorted(stored));
    }

    @ParameterizedTest
    @EnumSource(names = {"OWNER", "COLUMNS"})
    void everyTypeOfKeyIsRead(Rights rights) throws Exception {
        UUID id = UUID.randomUUID();
        database.execute("""
                CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN feeling AS mood;
                CREATE TABLE item AS SELECT true a, date '2024-02-29' b, uuid '%s' c, 'glad'::feeling d, 'x'::char(3) e,
                  '\\x001f'::bytea f, 1.50 g, 'y'::varchar(3) h, generate_series(1, 300) i""".formatted(id));
        KeySource source = source(rights, "a", "b", "c", "d", "e", "f", "g", "h", "i");
        LocalDate day = LocalDate.of(2024, 2, 29);
        assertThat(scan(source, () -> {}))
                .isEqualTo(IntStream.rangeClosed(1, 300)
                        .mapToObj(n -> source.canonical(
                                List.of(true, day, id, "glad", "x", new byte[] {0, 31}, new BigDecimal("1.5"), "y", n)))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource(names = {"OWNER", "COLUMNS"})
    void keysAreShippedUpToTheLimitOfTheJournal(Rights rights) throws Exception {
        database.execute("""
                CREATE TABLE item (sku text, padded char(200000), bytes bytea);
                INSERT INTO item (sku) SELECT n || repeat('x', 1000000) FROM generate_series(1, 10) n;
                INSERT INTO item (sku) SELECT repeat(chr(64 + n), 100000) FROM generate_series(1, 20) n;
                INSERT INTO item (sku) VALUES (repeat('é', 50001)), ('a '), ('b' || repeat(' ', 100000)),
                  ('c' || repeat(' ', 200000) || 'c');
                INSERT INTO item (padded) VALUES ('p'), (repeat('p', 100001));
                INSERT INTO item (bytes) VALUES (repeat('b', 49999)::bytea), (repeat('b', 50000)::bytea)""");
        assertThat(lengths(source(rights, "sku")))
                .isEqualTo(Stream.concat(
                                Stream.of(1, 2), Stream.generate(() -> 100_000).limit(20))
                        .toList());
        assertThat(lengths(source(rights, "padded"))).containsExactly(1);
        assertThat(lengths(source(rights, "bytes"))).containsExactly(49_999);
    }

    @Test
    void aScanThatIsKilledHalfwayFailsAndTheNextIsWhole() throws Exception {
        database.execute(PLAIN);
        KeySource source = source(Rights.OWNER, "sku");
        assertThatThrownBy(() -> scan(source, () -> value("SELECT pg_terminate_backend(pid, 5000)" + OTHERS)))
                .isInstanceOf(SQLException.class);
        assertWhole(scan(source, () -> {}));
    }

    @Test
    void aScanThatWaitsForARewriteSeesTheRows() throws Exception {
        KeySource source = source(database, "product", "sku");
        Connection rewriter = database.begin("ALTER TABLE product ALTER id TYPE bigint");
        Future<List<Object>> scanned = inBackground(() -> scan(source, () -> {}));
        awaitWaiterOn("product");
        rewriter.commit();
        assertThat(scanned.get()).containsExactly("old");
    }

    @Test
    void aScanGivesUpOnATableThatStaysLocked() throws Exception {
        patienceMs = 1_000;
        KeySource source = source(database, "product", "sku");
        database.begin("LOCK TABLE product");
        assertThat(inBackground(() -> scan(source, () -> {})))
                .failsWithin(20, SECONDS)
                .withThrowableThat()
                .withMessageContaining("keeps it locked");
    }

    @Test
    void aScanFailsIfAPolicyWouldHideRows() throws Exception {
        database.execute(PARTITIONED);
        KeySource source = source(Rights.OWNER, "sku");
        database.execute("ALTER TABLE item ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
        assertThatThrownBy(() -> source.scan(key -> {})).hasMessageContaining("row-level security");
    }

    private void awaitWaiterOn(String table) {
        soon().until(() -> !value(
                        "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = '" + table + "'::regclass")
                .equals("0"));
    }

    /** The client stands still at its first key, until the interruption has ended. */
    private static List<Object> scan(KeySource source, ThrowingCallable interruption) throws Exception {
        List<Object> keys = new ArrayList<>();
        source.scan(key -> {
            if (keys.add(key) && keys.size() == 1) {
                assertThatCode(interruption).doesNotThrowAnyException();
            }
        });
        return keys;
    }

    private static void assertWhole(List<Object> keys) {
        List<String> all = IntStream.rangeClosed(1, ROWS)
                .mapToObj(n -> n + "x".repeat(100))
                .toList();
        assertThat(keys.size()).isEqualTo(ROWS);
        assertThat(sorted(keys).equals(sorted(all))).isTrue();
    }

    private static List<String> sorted(List<?> keys) {
        return keys.stream().map(Object::toString).sorted().toList();
    }

    private static List<Integer> lengths(KeySource source) throws Exception {
        return scan(source, () -> {}).stream()
                .map(key -> key.toString().length())
                .sorted()
                .toList();
    }

    private TestDatabase login(Rights rights, String table, String columns) throws SQLException {
        if (rights == Rights.OWNER) {
            return database;
        }
        String role = newRole();
        database.execute("GRANT SELECT " + (rights == Rights.COLUMNS ? "(" + columns + ")" : "") + " ON " + table
                + " TO " + role);
        return as(role);
    }

    private KeySource source(Rights rights, String... columns) throws SQLException {
        return source(login(rights, "item", String.join(", ", columns)), "item", columns);
    }

    private KeySource source(TestDatabase login, String table, String... columns) throws SQLException {
        TableKey key = database.internals().resolve(table, List.of(columns));
        OwnSessions sessions = new OwnSessions(connectionsOf(login.pool()));
        return new PostgresScan(sessions, new TableSizes(sessions, System::nanoTime), key, patienceMs);
    }
}
