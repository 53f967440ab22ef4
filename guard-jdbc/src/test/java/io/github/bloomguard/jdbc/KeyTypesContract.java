package io.github.bloomguard.jdbc;

import static io.github.bloomguard.Caller.OUTSIDE_TRANSACTION;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each key type against the database's own comparison. Values come from small, seeded families of look-alikes, so that
 * many lookups are another spelling of a stored key.
 */
public abstract class KeyTypesContract {
    private static final String[] LETTERS = {
        "a", "A", "i", "I", "İ", "ı", "ß", "ẞ", "SS", "ss", "σ", "ς", "Σ", "é", "É", "e\u0301", "ǅ", "ǆ", "K", "\u212A",
        "я", "Я", "鍵", "😀", "𐐀", "𐐨", "\uD800", "?", " ", " ", "\t", "\\", "\u3000", ""
    };

    protected static final Function<Random, Object> TEXT = random -> {
        StringBuilder text = new StringBuilder();
        for (int letter = random.nextInt(4); letter > 0; letter--) {
            text.append(LETTERS[random.nextInt(LETTERS.length)]);
        }
        return text.toString();
    };

    protected static final Function<Random, Object> BYTES = random -> {
        byte[] bytes = new byte[random.nextInt(5)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = new byte[] {0, 0, -1, '\\', 'a', 'A'}[random.nextInt(6)];
        }
        return bytes;
    };

    protected TestDatabase database;
    private int tables;

    protected abstract TestDatabase createDatabase() throws Exception;

    /** A type for text of a million characters. */
    protected String longText() {
        return "varchar(1000000)";
    }

    protected String bytes() {
        return "bytea";
    }

    protected String uuid() {
        return "uuid";
    }

    /** What an application binds to find a UUID. */
    protected Object bound(UUID uuid) {
        return uuid;
    }

    /** Whether the dialect may leave a value to the database, which it must if that may round, convert or reject it. */
    protected boolean mayGoThrough(Object value) {
        return false;
    }

    @BeforeEach
    void open() throws Exception {
        database = createDatabase();
    }

    @AfterEach
    void close() throws Exception {
        if (database != null) {
            database.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"smallint", "integer", "bigint", "numeric(30, 2)", "numeric(30, 0)"})
    void numbers(String type) throws Exception {
        agrees(type, "k = ?", random -> {
            long value = random.nextInt(400) - 200L;
            return switch (random.nextInt(9)) {
                case 0 -> value;
                case 1 -> (int) value;
                case 2 -> (short) value;
                case 3 -> BigInteger.valueOf(value);
                case 4 -> BigDecimal.valueOf(value).setScale(random.nextInt(300));
                case 5 -> BigDecimal.valueOf(value, random.nextInt(3) - 1);
                case 6 -> Long.MAX_VALUE - random.nextInt(3);
                case 7 -> new BigDecimal(Long.MAX_VALUE).add(BigDecimal.valueOf(random.nextInt(5) - 2L));
                default -> BigDecimal.valueOf(value % 5, -20).setScale(-random.nextInt(20));
            };
        });
    }

    @Test
    void text() throws Exception {
        agrees("varchar(10)", "k = ?", TEXT);
        agrees("char(8)", "k = ?", TEXT);
        agrees("varchar(10)", "upper(k) = upper(?)", TEXT);
        agrees("varchar(10)", "lower(k) = lower(?)", TEXT);
    }

    @Test
    void uuidsBinariesAndBooleans() throws Exception {
        agrees(uuid(), "k = ?", random -> bound(new UUID(random.nextLong(-15, 15), random.nextLong(-15, 15))));
        agrees(bytes(), "k = ?", BYTES);
        assertThat(compare("boolean", "k = ?", Random::nextBoolean)).containsOnly(Verdict.MAYBE_PRESENT);
    }

    @Test
    void dates() throws Exception {
        int[] years = {-5000, -44, 1, 1500, 1582, 1883, 1970, 2024, 12_000};
        agrees("date", "k = ?", random -> {
            LocalDate date =
                    LocalDate.of(years[random.nextInt(years.length)], 9 + random.nextInt(2), 1 + random.nextInt(30));
            return switch (random.nextInt(20)) {
                case 0 -> random.nextBoolean() ? LocalDate.MAX : LocalDate.MIN;
                case 1, 2, 3, 4, 5 -> java.sql.Date.valueOf(date);
                case 6, 7, 8 -> Timestamp.valueOf(date.atStartOfDay());
                default -> date;
            };
        });
    }

    @Test
    void keysThatNoRowCouldHoldAreAbsentLikeAnyOther() throws Exception {
        database.execute(
                "CREATE TABLE t (n int, s varchar(5), d date)", "INSERT INTO t VALUES (5, 'a', DATE '2024-01-01')");
        JdbcGuards instance = database.instance();
        Guard numbers = TestDatabase.warm(instance, "t", "n");
        Guard texts = TestDatabase.warm(instance, "t", "s");
        Guard dates = TestDatabase.warm(instance, "t", "d");
        assertAbsent(
                numbers,
                (1L << 32) + 5,
                BigInteger.ONE.shiftLeft(64).add(BigInteger.valueOf(5)),
                new BigDecimal("5." + "0".repeat(5_000) + "1"),
                new BigDecimal("5e8191"));
        assertAbsent(texts, "a".repeat(8_192), "a\uD800", "");
        assertAbsent(dates, LocalDate.MAX, LocalDate.MIN, new java.sql.Date(Long.MIN_VALUE));
    }

    /** Installing the hooks of another guard on the table may make this one scan again. */
    private void assertAbsent(Guard guard, Object... keys) {
        for (Object key : keys) {
            Verdict expected = mayGoThrough(key) ? Verdict.UNKNOWN_KEY : Verdict.ABSENT;
            soon().untilAsserted(() -> assertThat(check(guard, key)).isEqualTo(expected));
        }
    }

    @Test
    void aKeyOverTheLimitGoesThrough() throws Exception {
        database.execute(
                "CREATE TABLE t (n int, s " + longText() + ", b " + bytes() + ")",
                "INSERT INTO t (s) VALUES (repeat('a', 8192)), (repeat('a', 1000000))");
        JdbcGuards instance = database.instance();
        Guard texts = TestDatabase.warm(instance, "t", "s");
        assertThat(texts.checkAll(
                        List.of("a".repeat(8_192), "a".repeat(8_193), "a".repeat(1_000_000)), OUTSIDE_TRANSACTION))
                .containsExactly(Verdict.MAYBE_PRESENT, Verdict.UNKNOWN_KEY, Verdict.UNKNOWN_KEY);
        Guard numbers = TestDatabase.warm(instance, "t", "n");
        assertThat(Stream.of(
                                new BigDecimal("1e8192"),
                                new BigDecimal("1e-8192"),
                                BigInteger.TEN.pow(8_192),
                                BigInteger.ONE.shiftLeft(1_000_000),
                                BigDecimal.valueOf(500, Integer.MIN_VALUE))
                        .map(key -> check(numbers, key)))
                .containsOnly(Verdict.UNKNOWN_KEY);
        Guard pairs = TestDatabase.warm(instance, "t", "s", "b");
        assertThat(check(pairs, List.of("a", new byte[8_191]))).isEqualTo(Verdict.ABSENT);
        assertThat(check(pairs, List.of("a", new byte[8_192]))).isEqualTo(Verdict.UNKNOWN_KEY);
    }

    /** Every character folds as its upper and its lower case do, by the database's rules and by Java's. */
    protected void assertFoldingSurvives(String query) throws Exception {
        database.execute("CREATE TABLE IF NOT EXISTS letters (k varchar(9))");
        TableKey exact = database.internals().resolve("letters", List.of("k"));
        TableKey key = exact.ignoringCase(exact.columns().get(0));
        ResultSet forms = database.connect().createStatement().executeQuery(query);
        int letters = 0;
        for (; forms.next(); letters++) {
            String letter = forms.getString(1);
            assertThat(Stream.of(
                                    forms.getString(2),
                                    forms.getString(3),
                                    letter.toUpperCase(Locale.forLanguageTag("tr")))
                            .map(key::canonical))
                    .as("U+%X", letter.codePointAt(0))
                    .containsOnly(key.canonical(letter));
        }
        assertThat(letters).isGreaterThan(1_000);
    }

    /** No key that the database finds is called absent, and the guard still stops some. */
    protected void agrees(String type, String comparison, Function<Random, Object> values) throws Exception {
        assertThat(compare(type, comparison, values)).containsOnly(Verdict.ABSENT, Verdict.MAYBE_PRESENT);
    }

    /** Half of the rows are read by the scan and half by the hook. */
    private List<Verdict> compare(String type, String comparison, Function<Random, Object> values) throws Exception {
        Random random = new Random(42);
        String table = "t" + tables++;
        database.execute("CREATE TABLE " + table + " (k " + type + ")");
        Connection connection = database.connect();
        insert(connection, table, values, random);
        try (JdbcGuards instance = database.instance()) {
            KeyColumns key = instance.resolve(table, List.of("k"));
            Guard guard = instance.guard(
                    table,
                    comparison.contains("er(") ? key.ignoringCase(key.columns().get(0)) : key,
                    GuardSettings.DEFAULTS);
            guard.awaitWarmUp();
            insert(connection, table, values, random);

            List<Verdict> verdicts = new ArrayList<>();
            int found = 0;
            try (PreparedStatement query =
                    connection.prepareStatement("SELECT 1 FROM " + table + " WHERE " + comparison)) {
                for (int lookup = 0; lookup < 1_000; lookup++) {
                    Object value = values.apply(random);
                    Verdict verdict = check(guard, value);
                    if (run(query, value)) {
                        found++;
                        assertThat(verdict)
                                .as("%s of %s, %s", comparison, type, value)
                                .isNotEqualTo(Verdict.ABSENT);
                    }
                    // A stalled machine may make a sync late.
                    if (verdict != Verdict.NO_SYNC && !(verdict == Verdict.UNKNOWN_KEY && mayGoThrough(value))) {
                        verdicts.add(verdict);
                    }
                }
            }
            assertThat(found).isGreaterThan(50);
            assertThat(guard.status().rebuilds()).isEqualTo(1);
            return verdicts;
        }
    }

    private static void insert(Connection connection, String table, Function<Random, Object> values, Random random)
            throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO " + table + " VALUES (?)")) {
            for (int row = 0; row < 100; row++) {
                run(insert, values.apply(random));
            }
        }
    }

    /** Returns whether a row was found. A value that the database rejects finds none. */
    private static boolean run(PreparedStatement statement, Object value) {
        try {
            statement.setObject(1, value);
            return statement.execute() && statement.getResultSet().next();
        } catch (SQLException rejected) {
            return false;
        }
    }
}
