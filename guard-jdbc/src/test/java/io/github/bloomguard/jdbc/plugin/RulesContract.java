package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Caller;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.plugin.CallingThread;
import io.github.bloomguard.jdbc.internal.plugin.GuardedKey;
import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;
import io.github.bloomguard.jdbc.internal.plugin.MethodCall;
import io.github.bloomguard.jdbc.internal.writes.Writers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which statements a guard answers, and what it learns from those that run. */
abstract class RulesContract extends PluginFixture {
    private JdbcPlugin plugin;

    private GuardedKey guard(GuardedKey.Rules rules) throws InterruptedException {
        plugin = new JdbcPlugin(pool(pool -> {}), () -> null);
        GuardedDatabase guards = scope.closeLater(GuardedDatabase.open(plugin, true, true));
        GuardedKey key = guards.guard("sku", guards.resolve("product", List.of("sku")), GuardSettings.DEFAULTS, rules);
        key.guard().awaitWarmUp();
        return key;
    }

    /** Whether a lookup of an absent key holds the pool's connection when it has its result. */
    private boolean borrows() throws SQLException {
        try (Connection connection = plugin.getConnection()) {
            assertThat(find(connection, "absent")).isEmpty();
            return plugin.unwrap(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections() > 0;
        }
    }

    @Test
    void inShadowModeEveryStatementRunsAndIsCounted() throws Exception {
        GuardedKey key = guard(new GuardedKey.Rules(true, false));
        soon().until(() -> {
            assertThat(borrows()).isTrue();
            return key.guard().status().endedAtStatement() >= 3;
        });
        assertThat(key.guard().status().statementDifferences()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRowThatTheHooksHaveMissedIsCountedAsADifference(boolean shadow) throws Exception {
        plugin = new JdbcPlugin(pool(pool -> {}), () -> null);
        GuardedDatabase guards = scope.closeLater(GuardedDatabase.open(plugin, true, true));
        GuardedKey key = guards.guard(
                "sku",
                guards.applicationFeed(guards.resolve("product", List.of("sku")), new Writers()),
                GuardSettings.DEFAULTS,
                new GuardedKey.Rules(shadow, false));
        key.guard().awaitWarmUp();
        database.execute(INSERT);
        soon().until(() -> {
            assertThat(find(plugin, "new")).containsExactly("new 2");
            return key.guard().status().statementDifferences() > 0;
        });
        assertThat(List.of(borrows(), borrows())).containsOnly(true);
        assertThat(find(plugin, "new")).containsExactly("new 2");
    }

    @Test
    void aGuardForMethodsAnswersNothingOutsideThem() throws Exception {
        GuardedKey key = guard(new GuardedKey.Rules(false, true));
        soon().pollInSameThread().until(() -> {
            MethodCall call = CallingThread.current().enter(key, null);
            try {
                return !borrows();
            } finally {
                CallingThread.current().leave(call);
            }
        });
        assertThat(borrows()).isTrue();
        assertThat(key.guard().status().endedAtStatement()).isOne();
    }

    @Test
    void aFalsePositiveThatKeepsComingIsSettledUntilItsRowIsWritten() throws Exception {
        Application application = start();
        database.execute(INSERT, "DELETE FROM product WHERE sku = 'new'");
        assertThat(application.guard.judge("new", Caller.OUTSIDE_TRANSACTION, null))
                .isEqualTo(Verdict.MAYBE_PRESENT);
        application.learn(FIND, "new");
        database.execute(INSERT);
        assertThat(find(application.dataSource, "new")).containsExactly("new 2");
    }

    @Test
    void aKeyWhoseRowFailsAnotherTermIsNotSettled() throws Exception {
        Application application = start();
        String sql = FIND + " AND qty = ?";
        application.learn(sql, "absent", 5);
        for (int lookup = 0; lookup < 20; lookup++) {
            assertThat(query(application.dataSource, sql, "old", 5)).isEmpty();
        }
        assertThat(query(application.dataSource, sql, "old", 1)).containsExactly("old 1");
    }
}
