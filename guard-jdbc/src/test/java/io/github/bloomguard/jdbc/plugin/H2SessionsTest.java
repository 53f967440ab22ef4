package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.find;

import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class H2SessionsTest extends SessionsContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @BeforeAll
    void createFunction() throws SQLException {
        database.execute("CREATE ALIAS switch_schema FOR '" + Functions.class.getName() + ".switchSchema'");
    }

    /** H2 calls only public methods of public classes. */
    public static final class Functions {
        private Functions() {}

        public static int switchSchema(Connection connection) throws SQLException {
            connection.setSchema("OTHER");
            return 1;
        }
    }

    @Override
    Stream<String> lastingSwitches() {
        return Stream.of(
                "SET SCHEMA other",
                "USE other",
                "EXECUTE IMMEDIATE 'SET SCHEMA other'",
                "SELECT switch_schema()",
                "CALL switch_schema()");
    }

    @Override
    Stream<String> lastingIsolation() {
        return Stream.of(
                "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE",
                "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
    }

    @Override
    String otherSchema() {
        return "OTHER";
    }

    @Test
    void workAfterSwitchingAutocommitOffAsTextIsNotCommitted() throws Exception {
        assertSame(start(), source -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, "SET AUTOCOMMIT FALSE", INSERT);
            }
            see("another session", () -> find(scope.connect(), "new"));
            try (Connection connection = source.getConnection()) {
                see("autocommit", connection::getAutoCommit);
                connection.rollback();
                see("rolled back", () -> find(connection, "new"));
            }
        });
    }
}
