package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.assertSoonAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.KeyColumns;
import io.github.bloomguard.jdbc.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest extends ProductFixture {
    @TempDir
    Path folder;

    /** Starts and stops an instance, which must find the keys, and returns whether it loaded a snapshot. */
    private boolean runLoads(TestDatabase on, UnaryOperator<KeyColumns> key, Object... keys) throws Exception {
        try (JdbcGuards instance = on.instance()) {
            Guard guard = instance.guard(
                    "product-sku",
                    key.apply(instance.resolve("product", List.of("sku"))),
                    GuardSettings.DEFAULTS.withSnapshotDirectory(folder));
            guard.awaitWarmUp();
            assertThat(guard.status().rebuilds()).isEqualTo(1);
            assertNeverAbsent(guard, keys);
            assertSoonAbsent(guard, "unknown");
            return guard.status().lastRebuild().fromSnapshot();
        }
    }

    private boolean runLoads(Object... keys) throws Exception {
        return runLoads(database, UnaryOperator.identity(), keys);
    }

    @Test
    void aRestartCatchesUpFromTheJournalInsteadOfScanning() throws Exception {
        runLoads();
        Connection slow = database.begin("INSERT INTO product (sku) VALUES ('slow')");
        assertThat(runLoads("old")).isTrue();
        database.execute(INSERT);
        slow.commit();
        assertThat(runLoads("old", "new", "slow")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                INSERT + "; COMMIT; SELECT bloom_guard.prune('0')",
                "ALTER TABLE product DISABLE TRIGGER USER; " + INSERT + "; ALTER TABLE product ENABLE TRIGGER USER",
                UNWATCH + "; " + INSERT
            })
    void aSnapshotThatCannotBeProvedCompleteIsSetAside(String meanwhile) throws Exception {
        runLoads();
        database.execute(meanwhile.split("; "));
        assertThat(runLoads("old", "new")).isFalse();
        assertThat(folder.resolve("product-sku.snapshot.unused")).exists();
    }

    @Test
    void aSnapshotOfAnotherDatabaseIsSetAside() throws Exception {
        try (TestDatabase other = new TestDatabase(server.createDatabase())) {
            other.execute("CREATE TABLE product (sku varchar(40))", INSERT);
            runLoads();
            assertThat(runLoads(other, UnaryOperator.identity(), "new")).isFalse();
        }
    }

    @Test
    void aSnapshotWhoseKeysComparedDifferentlyIsSetAside() throws Exception {
        database.execute("INSERT INTO product (sku) VALUES ('UPPER')");
        runLoads();
        assertThat(runLoads(database, key -> key.ignoringCase("sku"), "upper")).isFalse();
    }

    @Test
    void aStoppedInstanceLeavesNoConnection() throws Exception {
        try (TestDatabase own = new TestDatabase(database.url() + "&ApplicationName=stopped")) {
            runLoads(own, UnaryOperator.identity(), "old");
        }
        Connection observer = database.connect();
        soon().until(() -> !observer.createStatement()
                .executeQuery("SELECT FROM pg_stat_activity WHERE application_name = 'stopped'")
                .next());
    }
}
