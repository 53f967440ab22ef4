package io.github.bloomguard.jdbc.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.dialect.KeyQuery;
import io.github.bloomguard.spi.Comparison;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlComparisonTest extends KeyFixture {

    private Comparison comparison(TableKey key, String... upperCased) {
        return dialect.comparison(new KeyQuery(key, Set.of(upperCased)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"k int PRIMARY KEY", "k int UNIQUE", "k int, KEY (k)", "k int"})
    void aRowThatAnOpenTransactionMayLeaveBehindCounts(String definition) throws Exception {
        database.execute("CREATE TABLE t (" + definition + ")", "INSERT INTO t VALUES (1)");
        Comparison comparison = comparison(key("t", "k"));
        Connection writer = database.begin(
                "INSERT INTO t VALUES (2), (3), (4)",
                "SAVEPOINT inserted",
                "DELETE FROM t WHERE k IN (1, 3)",
                "UPDATE t SET k = 5 WHERE k = 4");
        for (int key = 1; key <= 5; key++) {
            assertThat(comparison.findsRow(key)).as("key %s", key).isTrue();
        }
        writer.commit();
        assertThat(comparison.findsRow(2)).isTrue();
        assertThat(comparison.findsRow(3)).isFalse();
    }

    @Test
    void aWriterOfOtherKeysIsNoReasonForDoubt() throws Exception {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, k varchar(9) COLLATE latin1_swedish_ci, KEY (k))");
        database.begin("INSERT INTO t VALUES (1, 'a'), (2, 'c')");
        assertThat(comparison(key("t", "k")).findsRow("b")).isFalse();
    }

    @Test
    void everyTypeIsComparedAsALookupWouldBe() throws Exception {
        database.execute(
                "CREATE TABLE t (n decimal(9, 2), f boolean, b bit(1), d date, y varbinary(9), s varchar(9))",
                "INSERT INTO t VALUES (1000, true, 1, '2024-02-29', x'275c', 'É''\\\\')");
        Comparison comparison = comparison(key("t", "n", "f", "b", "d", "y", "s"));
        List<Object> found = List.of(
                new BigDecimal("1e3"),
                true,
                true,
                java.sql.Date.valueOf("2024-02-29"),
                new byte[] {'\'', '\\'},
                "e'\\");
        List<Object> others = List.of(1001, false, false, LocalDate.of(2024, 3, 1), new byte[0], "' OR ''='");
        assertThat(comparison.findsRow(found)).isTrue();
        for (int part = 0; part < found.size(); part++) {
            List<Object> key = new ArrayList<>(found);
            key.set(part, others.get(part));
            assertThat(comparison.findsRow(key)).as("part %s", part).isFalse();
        }
    }

    @Test
    void upperCaseIsThatOfAnyConnection() throws Exception {
        database.execute(
                "CREATE TABLE t (k varchar(9) COLLATE utf8mb4_bin)", "INSERT INTO t VALUES ('İz'), ('Ɐ'), ('é')");
        Comparison blind = comparison(key("t", "k").ignoringCase("k"), "k");
        assertThat(blind.findsRow("iz")).isTrue();
        assertThat(blind.findsRow("ɐ")).isTrue();
        assertThat(blind.findsRow("É")).isTrue();
        assertThat(blind.findsRow("e")).isFalse();
    }
}
