package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.spring.BloomGuards;
import io.github.bloomguard.spring.BloomWrite;
import io.github.bloomguard.spring.internal.plan.LooseNames;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;

/** Points out, at start-up, the writes that the hooks evidently will not see. */
final class UnseenWrites {
    private static final System.Logger LOG = System.getLogger(BloomGuards.class.getName());
    private static final List<String> REPOSITORIES =
            List.of("org.springframework.data.jpa.repository.", "org.springframework.data.jdbc.repository.query.");

    private UnseenWrites() {}

    static void report(ConfigurableListableBeanFactory beans, Set<ApplicationFeed> feeds, List<WriteHook> hooks) {
        Map<String, String> queries = modifyingQueries(beans);
        Map<TableName, Set<String>> tables = new LinkedHashMap<>();
        feeds.forEach(
                feed -> hooks.forEach(hook -> tables.computeIfAbsent(feed.key().tableName(), table -> new HashSet<>())
                        .addAll(hook.namesOf(feed))));
        tables.forEach((table, names) -> {
            List<String> methods = queries.entrySet().stream()
                    .filter(query -> LooseNames.mentions(query.getValue(), table.name())
                            || names.stream().anyMatch(name -> LooseNames.mentions(query.getValue(), name)))
                    .map(Map.Entry::getKey)
                    .sorted()
                    .toList();
            if (!methods.isEmpty()) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        () -> "Table " + table + " has application hooks, which do not see the @Modifying queries "
                                + methods
                                + ". Add @BloomWrite to each that inserts or changes a key, or its rows will be called absent.");
            } else if (names.isEmpty()) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        () -> "Table " + table + " has application hooks, but no entity or @BloomWrite method"
                                + " writes to it. Rows added in any other way will be called absent until a rebuild.");
            }
        });
    }

    /** The text of each that is no delete and has no {@code @BloomWrite}, by method. */
    private static Map<String, String> modifyingQueries(ConfigurableListableBeanFactory beans) {
        Map<String, String> queries = new HashMap<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = beans.getType(name, false);
            if (type == null || !(type.isInterface() || Proxy.isProxyClass(type))) {
                continue;
            }
            for (Class<?> each : ClassUtils.getAllInterfacesForClassAsSet(type)) {
                for (Method method : each.getMethods()) {
                    MergedAnnotations annotations = MergedAnnotations.from(method);
                    for (String prefix : REPOSITORIES) {
                        if (annotations.isPresent(prefix + "Modifying")
                                && annotations.isPresent(prefix + "Query")
                                && !annotations.isPresent(BloomWrite.class)) {
                            String text = annotations.get(prefix + "Query").getString("value");
                            if (!LooseNames.bare(text).strip().startsWith("delete")) {
                                queries.put(each.getSimpleName() + "." + method.getName(), text);
                            }
                        }
                    }
                }
            }
        }
        return queries;
    }
}
