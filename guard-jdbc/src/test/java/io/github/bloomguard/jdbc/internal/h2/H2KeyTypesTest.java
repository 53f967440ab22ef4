package io.github.bloomguard.jdbc.internal.h2;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.jdbc.KeyTypesContract;
import io.github.bloomguard.jdbc.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2KeyTypesTest extends KeyTypesContract {

    @Override
    protected TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @Test
    void caseBlindTextAndFixedBinaries() throws Exception {
        agrees("varchar_ignorecase(10)", "k = ?", TEXT);
        agrees("binary(3)", "k = ?", BYTES);
    }

    @Test
    void enumLabels() throws Exception {
        List<String> labels = List.of("RED", "red", " Red ", "GREEN", "green ", "BLUE");
        agrees("enum('RED', 'GREEN')", "k = ?", random -> labels.get(random.nextInt(labels.size())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"MySQL", "PostgreSQL", "Oracle"})
    void paddedTextInOtherModes(String mode) throws Exception {
        database.execute("SET MODE " + mode);
        agrees("char(8)", "k = ?", TEXT);
        agrees("varchar(8)", "k = ?", TEXT);
    }

    @Test
    void foldingSurvivesEveryCaseMapping() throws Exception {
        assertFoldingSurvives("SELECT c, upper(c), lower(c) FROM (SELECT char(x) c FROM system_range(1, 55295))"
                + " WHERE c <> upper(c) OR c <> lower(c)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"double precision", "decfloat", "timestamp", "json", "clob"})
    void refusesWhatItCannotModel(String type) throws Exception {
        database.execute("CREATE TABLE t (k " + type + ")");
        assertThatThrownBy(() -> TestDatabase.start(database.instance(), "t", "k"))
                .hasMessageContaining("cannot model");
    }

    @Test
    void refusesDatesInAnotherTimeZoneThanTheJvms() throws Exception {
        try (TestDatabase remote = TestDatabase.h2(";TIME ZONE=Pacific/Kiritimati")) {
            remote.execute("CREATE TABLE t (k date)");
            assertThatThrownBy(() -> TestDatabase.start(remote.instance(), "t", "k"))
                    .hasMessageContaining("time zone");
        }
    }
}
