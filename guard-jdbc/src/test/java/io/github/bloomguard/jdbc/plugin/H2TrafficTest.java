package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.plugin.Queries.query;

import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.SQLException;
import java.util.List;

class H2TrafficTest extends TrafficContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @Override
    String countedUrl() {
        return database.url();
    }

    /** The statistics cover every session, so the test's own statements are left out. */
    @Override
    List<String> takeStatements() throws SQLException {
        List<String> statements =
                query(scope.connect(), "SELECT sql_statement FROM information_schema.query_statistics").stream()
                        .filter(sql -> !sql.contains("'busy-") && !sql.contains("QUERY_STATISTICS"))
                        .filter(sql -> !sql.startsWith("SET LOCK_TIMEOUT"))
                        .toList();
        database.execute("SET QUERY_STATISTICS FALSE", "SET QUERY_STATISTICS TRUE");
        return statements;
    }
}
