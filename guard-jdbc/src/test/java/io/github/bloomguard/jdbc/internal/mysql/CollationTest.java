package io.github.bloomguard.jdbc.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.servers.MySqlServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The forms of text against the server's own {@code =}. */
class CollationTest extends KeyFixture {

    /** Each holds spellings that some collation, or a change of case, makes equal. */
    private static final String[][] FAMILIES = {
        {"a", "A", "á", "Å", "ä", "a\u0301", "ａ", "𝐚", "ª"},
        {"ss", "ß", "ẞ", "SS", "s", "ſ", "Š", "š"},
        {"i", "I", "İ", "ı", "ï", "i\u0307"},
        {"ae", "æ", "Æ", "Ä"},
        {"y", "ÿ", "Ÿ", "ü", "Y", "µ", "Μ"},
        {"l", "L", "l·", "L·", "ŀ", "l\u0387", "ł"},
        {"ch", "Ch", "CH", "ǆ", "ǅ", "dz", "k", "\u212A"},
        {"й", "Й", "и\u0306", "И\u0306", "и", "и\u0001\u0306"},
        {"ι", "Ι", "\u0345", "\u1FBE", "ᾳ", "α", "σ", "ς", ""},
        {"が", "か", "ガ", "カ", "か\u3099", "ｶﾞ", "ヵ"},
        {"金", "\uF90A", "⾦", "㈮", "键", "鍵"},
        {"株式会社", "㍿", "가", "\u1100\u1161"},
        {"เก", "กเ", "\u0E33", "\u0E4D\u0E32", "أ", "ا\u0654", "ا"},
        {"😀", "😁", "\uFFFD", "?", "𐐀", "𐐨"},
        {"ⱥ", "Ⱥ", "ɐ", "Ɐ", "ა", "Ა", "Ꭰ", "ꭰ"},
        {"", " ", "  ", "\u00A0", "\u3000", "\t", "\0", "\u0001", "\u200B", "\u00AD"}
    };

    static List<String> listed() throws SQLException {
        try (Connection connection =
                DriverManager.getConnection(MySqlServer.shared().url("", MySqlServer.ADMIN))) {
            String column = MySqlServer.isMariaDb() ? "full_collation_name" : "collation_name";
            return Rows.list(
                            connection,
                            "SELECT " + column + " FROM information_schema.collation_character_set_applicability",
                            row -> row.getString(1))
                    .stream()
                    .filter(Collation::isListed)
                    .toList();
        }
    }

    static List<String> defaults() {
        return List.of(
                MySqlServer.isMariaDb() ? "utf8mb4_uca1400_ai_ci" : "utf8mb4_0900_ai_ci",
                "utf8mb4_general_ci",
                "utf8mb4_unicode_ci",
                "utf8mb4_bin",
                "utf8mb3_general_ci");
    }

    private static String newest() {
        return defaults().get(0);
    }

    @ParameterizedTest
    @MethodSource("listed")
    void textsThatTheServerCallsEqualShareAForm(String collation) throws Exception {
        Random random = new Random(15);
        List<String> words = new ArrayList<>();
        Stream.of(FAMILIES).flatMap(Stream::of).forEach(words::add);
        for (int word = 0; word < 60; word++) {
            int[] families =
                    random.ints(2 + random.nextInt(2), 0, FAMILIES.length).toArray();
            // Some words reach past the weights that a form keeps.
            String start = word % 6 == 0 ? "x".repeat(word % 12 == 0 ? 168 : 253) : "";
            for (int spelling = 0; spelling < 10; spelling++) {
                words.add(IntStream.of(families)
                        .mapToObj(family -> FAMILIES[family][random.nextInt(FAMILIES[family].length)])
                        .collect(Collectors.joining("", start, "")));
            }
        }
        assertAgreement(collation, words, 100);
    }

    @ParameterizedTest
    @MethodSource("defaults")
    void soDoAllLettersThatHaveACase(String collation) throws Exception {
        List<String> words = IntStream.range(0, 0x10000)
                .filter(code ->
                        Character.isLowerCase(code) || Character.isUpperCase(code) || Character.isTitleCase(code))
                .mapToObj(Character::toString)
                .flatMap(letter -> Stream.of(letter, letter + "z", "z" + letter))
                .toList();
        assertAgreement(collation, words, 1_000);
    }

    /** Each word is stored, and looked up in every way, under the case rules of several connections. */
    private void assertAgreement(String collation, List<String> words, int leastPairs) throws SQLException {
        String converted = "CONVERT(%s USING " + collation.substring(0, collation.indexOf('_')) + ")";
        String text = "varchar(300) COLLATE " + collation;
        database.execute(
                "SET sql_mode = ''",
                "CREATE TABLE word (id int PRIMARY KEY, w varchar(300) COLLATE utf8mb4_bin)",
                IntStream.range(0, words.size())
                        .mapToObj(id -> "(" + id + ", " + Names.literal(words.get(id)) + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO word VALUES ", "")),
                "CREATE TABLE t (id int PRIMARY KEY, k " + text + ")",
                "INSERT INTO t SELECT id, " + converted.formatted("w") + " FROM word",
                "CREATE TABLE asked (way varchar(5), id int, k " + text + ", KEY (way, k))",
                "INSERT INTO asked SELECT '', id, k FROM t");
        for (String way : List.of("upper", "lower")) {
            for (String connection : List.of("utf8mb4_general_ci", "utf8mb4_turkish_ci", newest())) {
                String changed = way + "(w COLLATE " + connection + ")";
                // The server rejects a lookup that the column's character set cannot hold.
                database.execute("INSERT INTO asked SELECT '" + way + "', id, " + converted.formatted(changed)
                        + " FROM word WHERE HEX(CONVERT(" + converted.formatted(changed) + " USING utf8mb4)) = HEX("
                        + changed + ")");
            }
        }
        TableKey exact = key("t", "k");
        TableKey blind = exact.ignoringCase("k");
        assertThat(pairsThatAgree(exact, "", words)).isGreaterThan(leastPairs);
        for (String way : List.of("", "upper", "lower")) {
            assertThat(pairsThatAgree(blind, way, words)).isGreaterThan(leastPairs);
        }
    }

    private int pairsThatAgree(TableKey key, String way, List<String> words) throws SQLException {
        List<Object> stored = journalled(key, "ORDER BY id");
        List<int[]> pairs = Rows.list(
                database.connect(),
                "SELECT DISTINCT t.id, a.id FROM t STRAIGHT_JOIN asked a ON a.way = '%1$s' AND a.k = %1$s(t.k)"
                        .formatted(way),
                row -> new int[] {row.getInt(1), row.getInt(2)});
        int modelled = 0;
        List<String> wrong = new ArrayList<>();
        for (int[] pair : pairs) {
            Object form = key.canonical(words.get(pair[1]));
            if (form != null) {
                modelled++;
                if (!form.equals(stored.get(pair[0]))) {
                    wrong.add(codes(words.get(pair[0])) + " found by " + codes(words.get(pair[1])));
                }
            }
        }
        assertThat(wrong).as("%s(k) of %s", way, key.encoding()).isEmpty();
        return modelled;
    }

    private static String codes(String word) {
        return word.replaceFirst("^x+", "x")
                .chars()
                .mapToObj(code -> HexFormat.of().toHexDigits((char) code))
                .collect(Collectors.joining(" "));
    }

    /** Weighs every pair of ASCII characters, and every modelled character beside others, on both sides. */
    @ParameterizedTest
    @MethodSource("defaults")
    void modelledCharactersKeepTheirWeightsInCompany(String collation) throws Exception {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, k text COLLATE " + collation + ")");
        TableKey key = key("t", "k");
        int[] modelled = IntStream.range(0, 0x10000)
                .filter(code -> key.canonical((char) code) != null)
                .toArray();
        List<String> words = new ArrayList<>();
        IntStream.range(0, 128 * 128).forEach(pair -> words.add("" + (char) (pair / 128) + (char) (pair % 128)));
        Random random = new Random(15);
        // Characters that contract are of one script, and so lie close together.
        for (int at = 0; at < modelled.length; at += 4) {
            StringBuilder word = new StringBuilder();
            for (int step = 0; step < 4; step++) {
                word.append((char) modelled[(at + step) % modelled.length]);
                word.append((char) modelled[Math.floorMod(at + random.nextInt(-60, 60), modelled.length)]);
            }
            words.add(word.toString());
        }
        database.execute(IntStream.range(0, words.size())
                .mapToObj(id -> "(" + id + ", " + Names.literal(words.get(id)) + ")")
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
        List<Object> stored = journalled(key, "ORDER BY id");
        assertThat(IntStream.range(0, words.size())
                        .filter(id -> !stored.get(id).equals(key.canonical(words.get(id))))
                        .mapToObj(id -> codes(words.get(id))))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("defaults")
    void everydayTextsAreToldApart(String collation) throws Exception {
        database.execute("CREATE TABLE t (k varchar(300) COLLATE " + collation + ")");
        TableKey exact = key("t", "k");
        List<String> words = List.of(
                "SKU-1",
                "SKU-2",
                "布隆过滤器",
                "布隆过滤",
                "ブルーム",
                "がっこう",
                "한국어",
                "Crème brûlée",
                "Straße",
                "Ёлка",
                "x".repeat(160) + 1,
                "x".repeat(160) + 2);
        for (TableKey key : List.of(exact, exact.ignoringCase("k"))) {
            assertThat(words.stream().map(key::canonical)).doesNotContainNull().doesNotHaveDuplicates();
        }
    }

    @Test
    void aKeyOfAnyLengthCanEqualAShortOne() throws Exception {
        database.execute(
                "CREATE TABLE t (id int, k longtext COLLATE " + newest() + ", p longtext COLLATE utf8mb4_general_ci)",
                "INSERT INTO t VALUES (1, concat('a', repeat(char(1), 8000000), 'b'), concat('ab', repeat(' ', 7000000)))");
        assertThat(Rows.list(database.connect(), "SELECT id FROM t WHERE k = 'AB' AND p = 'AB'", row -> row.getInt(1)))
                .containsExactly(1);
        TableKey key = key("t", "k", "p");
        assertThat(scan(key, 10)).containsExactly(key.canonical(List.of("AB", "AB")));

        StoredKeys stored = new StoredKeys(key);
        String query = "SELECT " + stored.selectFromBytes(stored.bytesOfColumns()) + " FROM t";
        int shipped = Rows.one(database.connect(), query, row -> row.getBytes(1).length + row.getBytes(2).length);
        assertThat(shipped).isLessThan(600);
    }
}
