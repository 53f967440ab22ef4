package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.Guard;
import io.github.bloomguard.jdbc.KeyTypesContract;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresKeyTypesTest extends KeyTypesContract {

    @Override
    protected TestDatabase createDatabase() {
        return new TestDatabase(PostgresServer.shared().createDatabase());
    }

    @Test
    void citextAndDomains() throws Exception {
        database.execute("CREATE EXTENSION citext", "CREATE DOMAIN email AS citext");
        agrees("citext", "k = ?::citext", TEXT);
        agrees("char(8)", "upper(k) = upper(?)", TEXT);
        agrees("email", "k = ?::citext", TEXT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"und", "tr", "lt", "el", "hy"})
    void foldingSurvivesEveryCaseMapping(String language) throws Exception {
        String collation = " COLLATE \"" + language + "-x-icu\"";
        agrees("text" + collation, "upper(k) = upper(?" + collation + ")", TEXT);
        assertFoldingSurvives(caseMappings(collation));
    }

    @Test
    void foldingSurvivesTheCLibrarysCaseMappings() throws Exception {
        assertFoldingSurvives(caseMappings(" COLLATE \"C.utf8\""));
    }

    private static String caseMappings(String collation) {
        return "SELECT c, upper(c), lower(c) FROM (SELECT chr(x)" + collation + " c FROM generate_series(1, 131071) x"
                + " WHERE x NOT BETWEEN 55296 AND 57343) s WHERE c <> upper(c) OR c <> lower(c)";
    }

    @Test
    void aRenamedEnumLabelIsFound() throws Exception {
        database.execute(
                "CREATE TYPE colour AS ENUM ('RED', 'GREEN')",
                "CREATE TABLE t (k colour)",
                "INSERT INTO t VALUES ('RED')");
        Guard guard = TestDatabase.warm(database.instance(), "t", "k");
        database.execute("INSERT INTO t VALUES ('GREEN')", "ALTER TYPE colour RENAME VALUE 'RED' TO 'CRIMSON'");
        assertNeverAbsent(guard, "CRIMSON", "GREEN");
    }

    @Test
    void aWritersSettingsDoNotChangeItsKeys() throws Exception {
        database.execute("ALTER DATABASE " + PostgresServer.database(database.url()) + " SET bytea_output = escape");
        database.execute(
                "CREATE TABLE t (d date, b bytea, n numeric)", "INSERT INTO t VALUES ('2020-01-02', 'xy', 'NaN')");
        Guard guard = TestDatabase.warm(database.instance(), "t", "d", "b", "n");
        PostgresServer.shared()
                .client(
                        "psql",
                        database.url(),
                        "-c",
                        "SET datestyle = 'SQL, DMY'; INSERT INTO t VALUES ('2024-03-04', 'ab', 2.50)");
        assertNeverAbsent(guard, List.of(LocalDate.of(2024, 3, 4), new byte[] {'a', 'b'}, new BigDecimal("2.5")));
        assertThat(guard.status().rebuilds()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"float8", "timestamptz", "jsonb", "inet", "text COLLATE blind"})
    void refusesWhatItCannotModel(String type) throws Exception {
        database.execute(
                "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                "CREATE TABLE t (k " + type + ")");
        assertThatThrownBy(() -> TestDatabase.start(database.instance(), "t", "k"))
                .hasMessageContaining("cannot model");
    }
}
