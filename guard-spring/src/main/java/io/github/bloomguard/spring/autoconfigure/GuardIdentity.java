package io.github.bloomguard.spring.autoconfigure;

import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.spring.method.Lookup;
import io.github.bloomguard.spring.source.Pool;
import io.github.bloomguard.spring.source.Sources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** What one guard watches. Methods with an equal subject share a guard, in whichever order they take the columns. */
record Subject(Pool pool, String dataSourceName, String schema, String table, Set<String> columns) {

    static Subject of(Lookup lookup, Sources sources) {
        KeyColumns key = lookup.key().columns();
        return new Subject(
                lookup.source().pool(),
                sources.nameOf(lookup.source()),
                key.schema(),
                key.table(),
                Set.copyOf(key.columns()));
    }

    /** Names each subject by its table and columns. Namesakes get their data source or schema in front, then a number. */
    static Map<Subject, String> names(Map<Subject, KeyColumns> subjects) {
        Map<String, List<Subject>> namesakes = new TreeMap<>();
        subjects.forEach((subject, key) -> namesakes
                .computeIfAbsent(lower(key.table() + "-" + String.join("-", key.columns())), name -> new ArrayList<>())
                .add(subject));
        Map<Subject, String> names = new LinkedHashMap<>();
        Set<String> taken = new HashSet<>();
        namesakes.forEach((plain, group) -> {
            for (Subject subject : group) {
                String wanted =
                        lower(subject.prefix(group, Subject::dataSourceName) + subject.prefix(group, Subject::schema))
                                + plain;
                String name = wanted;
                for (int number = 2; !taken.add(name); number++) {
                    name = wanted + "-" + number;
                }
                names.put(subject, name);
            }
        });
        return names;
    }

    private String prefix(List<Subject> group, Function<Subject, String> part) {
        return group.stream().map(part).distinct().count() > 1 ? part.apply(this) + "-" : "";
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
