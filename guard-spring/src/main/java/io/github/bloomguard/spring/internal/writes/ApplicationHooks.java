package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.jdbc.internal.writes.Writers;
import io.github.bloomguard.spring.internal.plan.LooseNames;
import io.github.bloomguard.spring.internal.plan.Problems;
import io.github.bloomguard.spring.internal.pool.DataSources;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * The state that all hooks of {@code write-hooks=application} share: the open writers, and the feeds that they report
 * to.
 */
public final class ApplicationHooks {

    /*
     * The feeds are published before their guards start, and a hook opens its writer before it asks for them. So a write
     * that finds none is one that the first scan waits for.
     */

    private final Writers writers = new Writers();
    private volatile @Nullable Published published;

    public Writers writers() {
        return writers;
    }

    /** Call this before the feeds' guards start. */
    public void start(
            ConfigurableListableBeanFactory beans,
            Map<ApplicationFeed, GuardedDatabase> feeds,
            DataSources dataSources,
            Problems problems) {
        if (!feeds.isEmpty()) {
            List<WriteHook> hooks =
                    List.copyOf(beans.getBeansOfType(WriteHook.class).values());
            hooks.forEach(hook -> problems.attempt("", () -> {
                hook.prepare(feeds, dataSources, problems);
                return hook;
            }));
            UnseenWrites.report(beans, feeds.keySet(), hooks);
        }
        published = new Published(List.copyOf(feeds.keySet()), new ConcurrentHashMap<>());
    }

    /** Whether a write to this table needs a writer. Until start-up has found the guards, every write does. */
    public boolean concerns(String table) {
        return published == null || !feedsOn(table).isEmpty();
    }

    /** The feeds of every table of this name, in any schema or database: a key too many does no harm. */
    public List<ApplicationFeed> feedsOn(String table) {
        Published now = published;
        return now == null
                ? List.of()
                : now.byTable()
                        .computeIfAbsent(
                                table,
                                name -> now.feeds().stream()
                                        .filter(feed -> LooseNames.mayName(
                                                name, feed.key().table()))
                                        .toList());
    }

    private record Published(List<ApplicationFeed> feeds, Map<String, List<ApplicationFeed>> byTable) {}
}
