package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static io.github.bloomguard.jdbc.plugin.Queries.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlStatementsTest extends StatementsContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("");
    }

    /** On its own, a SLEEP that is stopped just returns. */
    @Override
    String endlessQuery() {
        return "SELECT 1 FROM product WHERE sleep(30)";
    }

    @Override
    String runningQueries() {
        return "SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep' AND info = ?";
    }

    @Override
    String lobColumns() {
        return "scan blob, words text";
    }

    /** Connector/J gives an error of its own, unless the server's overtakes it. */
    @Override
    List<String> stopped() {
        return List.of("SQLState 70100", "SQLState null");
    }

    @BeforeAll
    void createRoutines() throws SQLException {
        database.execute(
                "CREATE PROCEDURE find(wanted varchar(40)) " + FIND.replace("?", "wanted"),
                "CREATE FUNCTION shout(word varchar(9)) RETURNS varchar(9) RETURN upper(word)");
    }

    @Override
    String lookupByCall() {
        return "{call find(?)}";
    }

    @Override
    String upperByCall() {
        return "shout";
    }

    /** There are no arrays of keys here. */
    @Test
    @Override
    void anArrayCountsAsItWasWhenItWasSet() throws Exception {
        assertSameOnAConnection(
                start(ComparingFixture::keepConnections),
                connection -> see("made", () -> connection.createArrayOf("varchar", new String[] {"a"}) != null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT FOUND_ROWS()", "SELECT ROW_COUNT()", "SHOW WARNINGS", "SELECT @@warning_count"})
    void aStatementThatAsksAboutTheLookupBeforeIt(String question) throws Exception {
        Application application = start();
        long answered = application.counted(Verdict.ABSENT);
        assertSameOnAConnection(application, connection -> {
            query(connection, "SELECT 1 / 0 FROM product");
            execute(connection, "UPDATE IGNORE product SET qty = 1 / 0");
            find(connection, "absent");
            see("answer", () -> query(connection, question));
        });
        assertThat(application.counted(Verdict.ABSENT)).isEqualTo(answered + 1);
    }

    @Test
    void aLabelThatHoldsTheKeyIsNotGivenToTheNextCaller() throws Exception {
        Application application = start();
        String sql = "SELECT EXISTS (SELECT 1 FROM product WHERE sku = ?)";
        application.learn(sql, "secret");
        assertSameOnAConnection(application, connection -> {
            PreparedStatement statement = connection.prepareStatement(sql);
            statement.setString(1, "absent");
            see("label", () -> statement.executeQuery().getMetaData().getColumnLabel(1));
        });
    }

    @Test
    void aStreamedLookup() throws Exception {
        assertSameOnAConnection(start(), connection -> {
            PreparedStatement statement = connection.prepareStatement(FIND);
            attempt("size", () -> statement.setFetchSize(Integer.MIN_VALUE));
            for (String sku : List.of("absent", "old", "absent")) {
                statement.setString(1, sku);
                see(sku, () -> rows(statement.executeQuery()));
            }
        });
    }
}
