package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.start;
import static io.github.bloomguard.jdbc.TestDatabase.warm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import java.io.StringReader;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** The ways in which a row can arrive that a simple trigger or scan would miss. */
class UnseenRowsTest extends ProductFixture {
    private static final String PARTITIONED = """
            DROP TABLE product;
            CREATE TABLE product (id int DEFAULT 1, sku text) PARTITION BY LIST (id);
            CREATE TABLE first PARTITION OF product FOR VALUES IN (1);
            CREATE TABLE second (sku text, id int);
            ALTER TABLE product ATTACH PARTITION second FOR VALUES IN (2);
            INSERT INTO product (sku) VALUES ('old')""";

    @Test
    void everyKindOfWriteIsJournalled() throws Exception {
        Guard guard = guard();
        database.connect()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY product (sku) FROM STDIN", new StringReader("copied\n\\N\n"));
        database.execute(
                "INSERT INTO product (sku) VALUES ('old'), ('fresh') ON CONFLICT (sku) DO UPDATE SET sku = 'upserted'",
                "WITH added AS (INSERT INTO product (sku) VALUES ('inner') RETURNING 1) INSERT INTO product (sku) SELECT 'outer' FROM added",
                "CREATE VIEW listing AS SELECT sku FROM product; INSERT INTO listing VALUES ('viewed')",
                "BEGIN; SAVEPOINT s; INSERT INTO product (sku) VALUES ('nested'); RELEASE s; COMMIT");
        admin.execute(
                "SET session_replication_role = replica",
                "INSERT INTO product (sku) VALUES ('replica'), ('x')",
                "UPDATE product SET sku = 'changed' WHERE sku = 'x'");
        assertJournalled(
                guard, "copied", "fresh", "upserted", "inner", "outer", "viewed", "nested", "replica", "changed");
    }

    @Test
    void aBulkLoadLosesNoKeyAtTheEdgeOfABatch() throws Exception {
        // Roomy enough that the loads cause no rebuild, which would hide a lost key.
        database.execute("INSERT INTO product (sku) SELECT generate_series(1, 50000); ANALYZE product");
        Guard guard = guard();
        for (int rows : new int[] {1000, 1001, 2500}) {
            database.execute("INSERT INTO product (sku) SELECT '" + rows + "-' || generate_series(1, " + rows + ")");
            assertJournalled(
                    guard,
                    IntStream.rangeClosed(1, rows).mapToObj(n -> rows + "-" + n).toArray());
        }
    }

    @Test
    void aCompositeKeyKeepsItsOddTextInAnotherColumnOrder() throws Exception {
        database.execute(script(), "SELECT bloom_guard.watch('product', ARRAY['note', 'sku'])");
        Guard guard = warm(passive(database), "product", "sku", "note");
        PreparedStatement insert = database.connect().prepareStatement("INSERT INTO product (sku, note) VALUES (?, ?)");
        List<Object> keys = new ArrayList<>();
        for (String odd : List.of("", "a\tb", "\\", "\\t", "\\N", "\\\t\n\r")) {
            insert.setString(1, "s" + odd);
            insert.setString(2, odd);
            insert.executeUpdate();
            keys.add(List.of("s" + odd, odd));
            keys.add(List.of("s" + odd + odd + "!", odd));
        }
        database.execute("UPDATE product SET sku = sku || note || '!'");
        assertJournalled(guard, keys.toArray());
        assertThat(check(guard, List.of("\\", "s\\"))).isEqualTo(Verdict.ABSENT);
        guard.rebuild().get();
        assertNeverAbsent(guard, List.of("sa\tba\tb!", "a\tb"), List.of("s\\N\\N!", "\\N"));
    }

    @Test
    void aKeyThatABeforeTriggerChangesIsJournalledAsStored() throws Exception {
        Guard guard = guard();
        database.execute(
                "CREATE FUNCTION derive() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN new.sku := upper(new.note); RETURN new; END'",
                "CREATE TRIGGER zz BEFORE INSERT OR UPDATE ON product FOR EACH ROW EXECUTE FUNCTION derive()",
                "INSERT INTO product (note) VALUES ('a')",
                "UPDATE product SET note = 'b' WHERE sku = 'old'");
        assertJournalled(guard, "A", "B");
    }

    @Test
    void rowsFromLogicalReplicationAreJournalled() throws Exception {
        Guard guard = guard();
        TestDatabase source = database.closeLater(new TestDatabase(server.adminUrl(server.createDatabase())));
        source.execute(
                "CREATE TABLE product (sku varchar(40) PRIMARY KEY); INSERT INTO product VALUES ('initial')",
                "CREATE PUBLICATION products FOR TABLE product",
                "SELECT pg_create_logical_replication_slot('products', 'pgoutput')");
        admin.execute(
                "ALTER TABLE product ADD PRIMARY KEY (id), ALTER id SET DEFAULT (random() * 1e9)::int",
                "CREATE SUBSCRIPTION products CONNECTION '" + source.url().substring("jdbc:".length())
                        + "' PUBLICATION products WITH (create_slot = false)");
        try {
            soon().until(() -> value("SELECT count(*) FROM product").equals("2"));
            source.execute("INSERT INTO product VALUES ('streamed')");
            soon().until(() -> value("SELECT count(*) FROM product").equals("3"));
            assertJournalled(guard, "initial", "streamed");
        } finally {
            admin.execute("DROP SUBSCRIPTION products");
        }
    }

    @Test
    void rowsOfPartitionsAreJournalledHoweverTheyArrive() throws Exception {
        database.execute(PARTITIONED);
        Guard guard = guard();
        database.execute(
                INSERT,
                "INSERT INTO second VALUES ('direct', 2)",
                "UPDATE product SET id = 2, sku = 'moved' WHERE sku = 'old'",
                "UPDATE second SET sku = 'changed' WHERE sku = 'direct'");
        assertJournalled(guard, "new", "direct", "moved", "changed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE third AS SELECT 3 id, 'new' sku; ALTER TABLE product ATTACH PARTITION third FOR VALUES IN (3)",
                "ALTER TABLE product DETACH PARTITION second; INSERT INTO second VALUES ('new', 2); ALTER TABLE product ATTACH PARTITION second FOR VALUES IN (2)",
                "ALTER TABLE first DISABLE TRIGGER USER; " + INSERT
            })
    void rowsThatPassAPartitionsTriggersAreFound(String change) throws Exception {
        database.execute(PARTITIONED);
        Guard guard = guard();
        database.execute(change);
        assertNeverAbsent(guard, "new");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE product DISABLE TRIGGER USER; " + INSERT,
                "ALTER TABLE product DISABLE TRIGGER USER; " + INSERT + "; ALTER TABLE product ENABLE TRIGGER USER",
                "ALTER TABLE product DISABLE TRIGGER @_statement; " + INSERT
                        + "; ALTER TABLE product ENABLE TRIGGER @_statement",
                "DROP TRIGGER @_statement ON product; " + INSERT,
                "DROP TRIGGER @_update ON product; UPDATE product SET sku = 'new'",
                "CREATE TABLE whole (LIKE product) PARTITION BY LIST (id); ALTER TABLE whole ATTACH PARTITION product DEFAULT; INSERT INTO whole VALUES (5, '', 'new')",
                "CREATE TABLE whole (LIKE product) PARTITION BY LIST (id); ALTER TABLE whole ATTACH PARTITION product DEFAULT; INSERT INTO whole VALUES (5, '', 'new'); ALTER TABLE whole DETACH PARTITION product",
                "CREATE TABLE next AS SELECT 'new' sku; SELECT bloom_guard.watch('next', 'sku'); ALTER TABLE product RENAME TO former; ALTER TABLE next RENAME TO product"
            })
    void rowsThatPassTheTriggersAreFound(String change) throws Exception {
        Guard guard = guard();
        database.execute(change.replace("@", "bloom_guard_" + value("SELECT id FROM bloom_guard.watches")));
        assertNeverAbsent(guard, "new");
        assertThat(
                        value(
                                "SELECT count(*) || ' ' || count(bloom_guard.fault(w)) FROM bloom_guard.watches w WHERE relation = 'product'::regclass"))
                .isEqualTo("1 0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "CREATE TABLE child () INHERITS (product); INSERT INTO child (sku) VALUES ('new') | inheritance",
                "CREATE SCHEMA app; CREATE TABLE app.product AS SELECT 'new' sku | search path",
                "ALTER TABLE product ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY | Row-level security",
                "ALTER TABLE product RENAME TO former; CREATE VIEW product AS SELECT 'new' sku | view",
                "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false); " + UNWATCH
                        + "; ALTER TABLE product ALTER sku TYPE varchar(40) COLLATE loose; " + WATCH + " | has changed"
            })
    void aTableThatCanNoLongerBeGuardedLetsLookupsThroughAndSaysWhy(String change, String reason) throws Exception {
        Guard guard = guard();
        database.execute(change);
        assertThat(check(guard, "new")).isEqualTo(Verdict.NOT_READY);
        soon().untilAsserted(() -> assertThat(guard.status().reason()).contains(reason));
        assertThat(check(guard, "new")).isEqualTo(Verdict.NOT_READY);
    }

    @Test
    void refusesKeysThatTheDatabaseComparesMoreLoosely() throws Exception {
        database.execute(
                "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                "CREATE DOMAIN code AS text COLLATE loose",
                "CREATE TABLE odd (a text COLLATE loose, b code, c float8)");
        JdbcGuards instance = database.instance();
        for (String column : List.of("a", "b", "c")) {
            assertThatThrownBy(() -> start(instance, "odd", column)).hasMessageContaining("cannot model");
        }
    }

    /** The keys came through the journal, and not through a second scan. */
    private static void assertJournalled(Guard guard, Object... keys) {
        assertNeverAbsent(guard, keys);
        assertThat(guard.status().rebuilds()).isEqualTo(1);
    }
}
