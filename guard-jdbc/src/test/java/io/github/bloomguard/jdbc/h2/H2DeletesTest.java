package io.github.bloomguard.jdbc.h2;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.filter.FilterKind;
import io.github.bloomguard.jdbc.DeletesContract;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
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

    private boolean hasDeleteHooks() throws SQLException {
        return database.connect().createStatement().executeQuery(DELETE_HOOKS).next();
    }
}
