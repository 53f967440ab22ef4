package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.plugin.Queries.COUNT;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.find;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.internal.sql.LookupParser;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Long texts and endless ones cost bounded memory and time, and closing leaves nothing running. */
abstract class BoundsContract extends PluginFixture {

    @Test
    void aTextPastTheLimitRunsAndIsNeitherParsedNorKept() throws Exception {
        Application application = start();
        String atTheLimit = FIND + " ".repeat(LookupParser.MAX_LENGTH - FIND.length());
        application.learn(atTheLimit, "absent");
        int borrows = application.borrows();
        for (int run = 0; run < 3; run++) {
            assertThat(query(application.dataSource, atTheLimit + " ", "absent"))
                    .isEmpty();
        }
        assertThat(application.borrows()).isEqualTo(borrows + 3);

        List<WeakReference<String>> texts = List.of(send(application, atTheLimit + "  "));
        assertSoonCollected(application, texts, 0);
    }

    @Test
    void endlessTextsAreForgottenAndDoNotCrowdOutALookup() throws Exception {
        Application application = start();
        String padding = " ".repeat(90_000);
        List<WeakReference<String>> texts = new ArrayList<>();
        for (int text = 0; text < 100; text++) {
            texts.add(send(application, "SELECT " + text + " FROM product WHERE sku = ?" + padding));
            int borrows = application.borrows();
            assertThat(find(application.dataSource, "absent")).isEmpty();
            assertThat(application.borrows()).isEqualTo(borrows);
        }
        application.learn(COUNT, "absent");
        assertSoonCollected(application, texts, 60);
    }

    @Test
    void closingTheGuardsLeavesNoThread() throws Exception {
        Set<Thread> before = guardThreads();
        Application application = start();
        application.guard(application.guards.resolve("product", List.of("qty")));
        application.learn(COUNT, "absent");
        assertThat(guardThreads())
                .anyMatch(thread -> !before.contains(thread) && thread.getName().endsWith("parser"));
        try (Connection held = application.connect()) {
            application.guards.close();
            query(held, FIND + " AND qty = 1", "absent");
        }
        soon().untilAsserted(() -> assertThat(before).containsAll(guardThreads()));
    }

    private static WeakReference<String> send(Application application, String sql) throws SQLException {
        assertThat(query(application.dataSource, sql, "absent")).isEmpty();
        return new WeakReference<>(sql);
    }

    /** The drivers keep texts with their connections, so those go first. */
    private static void assertSoonCollected(Application application, List<WeakReference<String>> texts, int kept) {
        application.pool.getHikariPoolMXBean().softEvictConnections();
        soon().untilAsserted(() -> {
            find(application.dataSource, "old");
            System.gc();
            assertThat(texts.stream().filter(text -> text.get() != null).count())
                    .isLessThanOrEqualTo(kept);
        });
    }

    private static Set<Thread> guardThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("bloom-guard"))
                .collect(Collectors.toSet());
    }
}
