package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.spring.internal.pool.DataSources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** What one guard watches. Declarations with an equal identity share a guard, in whichever order they take the columns. */
record GuardIdentity(
        GuardedDatabase database, String dataSourceName, String schema, String table, Set<String> columns) {

    static GuardIdentity of(GuardedDatabase database, TableKey key, DataSources dataSources) {
        return new GuardIdentity(
                database, dataSources.nameOf(database.plugin()), key.schema(), key.table(), Set.copyOf(key.columns()));
    }

    /**
     * Names each guard by its table and columns, unless the properties have named it. Namesakes get their data source or
     * schema in front, then a number.
     */
    static Map<GuardIdentity, String> names(Map<GuardIdentity, TableKey> identities, Map<GuardIdentity, String> given) {
        Map<String, List<GuardIdentity>> namesakes = new TreeMap<>();
        identities.forEach((identity, key) -> namesakes
                .computeIfAbsent(lower(key.table() + "-" + String.join("-", key.columns())), name -> new ArrayList<>())
                .add(identity));
        Map<GuardIdentity, String> names = new LinkedHashMap<>(given);
        Set<String> taken = new HashSet<>(given.values());
        namesakes.forEach((plain, group) -> {
            group.removeAll(given.keySet());
            for (GuardIdentity identity : group) {
                String wanted = lower(identity.prefix(group, GuardIdentity::dataSourceName)
                                + identity.prefix(group, GuardIdentity::schema))
                        + plain;
                String name = wanted;
                for (int number = 2; !taken.add(name); number++) {
                    name = wanted + "-" + number;
                }
                names.put(identity, name);
            }
        });
        return names;
    }

    private String prefix(List<GuardIdentity> group, Function<GuardIdentity, String> part) {
        return group.stream().map(part).distinct().count() > 1 ? part.apply(this) + "-" : "";
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
