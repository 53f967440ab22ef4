package io.github.bloomguard.jdbc.internal.h2;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.filter.FilterKind;
import io.github.bloomguard.jdbc.DeletesContract;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class H2DeletesTest extends DeletesContract {
    private static final String DELETE_HOOKS =
            "SELECT 1 FROM information_schema.triggers WHERE event_manipulation = 'DELETE'"
                    + " UNION SELECT 1 FROM information_schema.tables WHERE table_name LIKE 'BLOOM_GUARD%'";

    @Override
    protected TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @Test
    void deletesAreHookedOnlyWhileADeletingFilterRuns() throws Exception {
        warm(database.instance(), GuardSettings.DEFAULTS);
        assertThat(hasDeleteHooks()).isFalse();
        try (JdbcGuards instance = database.instance()) {
            warm(instance, GuardSettings.DEFAULTS.withFilter(FilterKind.COUNTING));
            assertThat(hasDeleteHooks()).isTrue();
        }
        assertThat(hasDeleteHooks()).isFalse();
    }

    @Test
    void aHugeDeleteKeepsABoundedNumberOfKeysOnTheHeap() throws Exception {
        database.execute("INSERT INTO line SELECT 9, x FROM system_range(1, 110000)");
        Guard guard = warm(database.instance(), GuardSettings.DEFAULTS.withFilter(FilterKind.COUNTING));
        Connection writer = database.begin("DELETE FROM line WHERE id = 9");
        String journal =
                first(writer, "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'BLOOM_GUARD%'");
        assertThat(first(writer, "SELECT count(*) FROM \"" + journal + '"')).isEqualTo("100000");
        writer.commit();
        awaitEmpty(writer, journal);
        awaitDeletes(guard);
        assertNeverAbsent(guard, "one", "two");
    }

    private static void awaitEmpty(Connection connection, String table) {
        soon().until(() ->
                first(connection, "SELECT count(*) FROM \"" + table + '"').equals("0"));
    }

    private static String first(Connection connection, String query) throws SQLException {
        ResultSet rows = connection.createStatement().executeQuery(query);
        rows.next();
        return rows.getString(1);
    }

    private boolean hasDeleteHooks() throws SQLException {
        return database.connect().createStatement().executeQuery(DELETE_HOOKS).next();
    }
}
