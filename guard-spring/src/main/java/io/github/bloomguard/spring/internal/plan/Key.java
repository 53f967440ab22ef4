package io.github.bloomguard.spring.method;

import io.github.bloomguard.Comparison;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.spring.BloomGuarded;
import io.github.bloomguard.spring.mapping.Binding;
import io.github.bloomguard.spring.mapping.Finder.Binder;
import io.github.bloomguard.spring.mapping.Finder.Condition;
import io.github.bloomguard.spring.mapping.Finder.Equality;
import io.github.bloomguard.spring.mapping.Finder.Unusable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a method looks rows up by, and where in its arguments the value for each is.
 *
 * @param caseBlind the columns that it compares without regard to letter case
 * @param comparisonKnown whether it is sure to compare those in upper case, and the others with {@code =}
 */
public record Key(KeyColumns columns, List<KeyPart> parts, Set<String> caseBlind, boolean comparisonKnown) {
    /** Parameters that shape a result and are never a key. */
    private static final Set<String> SHAPING = Set.of(
            "java.lang.Class",
            "org.apache.ibatis.session.ResultHandler",
            "org.apache.ibatis.session.RowBounds",
            "org.springframework.data.domain.Pageable",
            "org.springframework.data.domain.PageRequest",
            "org.springframework.data.domain.Sort",
            "org.springframework.data.domain.Limit");

    /** Each subset of this many conditions is tried against the catalog. */
    private static final int MAX_SEARCHED = 8;

    public Key {
        if (hasSeveralCollections(parts.stream())) {
            throw new GuardException("only one part of a composite key can be a collection. Name fewer columns.");
        }
        for (int index = 0; index < parts.size(); index++) {
            columns.requireComparable(index, parts.get(index).keyType());
        }
    }

    /** The same key with its parts in another order, so that it can share a guard. */
    public Key inOrderOf(KeyColumns other) {
        return new Key(
                other,
                other.columns().stream()
                        .map(name -> parts.get(columns.columns().indexOf(name)))
                        .toList(),
                caseBlind,
                comparisonKnown);
    }

    /** Asks the table as the method would. Null if that is not known, since a narrower question could miss its row. */
    public @Nullable Comparison comparison(JdbcGuards database) {
        return comparisonKnown ? database.comparison(columns, caseBlind) : null;
    }

    /** Whether the application's code turns an argument into the key. */
    public boolean runsConverter() {
        return parts.stream()
                .anyMatch(part -> part instanceof KeyPart.Converted converted
                        && converted.binding().runsConverter());
    }

    /** Loosens a guard's columns as far as this key needs. They stay right for the other keys that share them. */
    public KeyColumns loosen(KeyColumns shared) {
        KeyColumns looser = shared;
        for (String column : caseBlind) {
            looser = looser.ignoringCase(column);
        }
        return looser;
    }

    /** The key of a method whose query the user wrote. */
    static Key declared(Declaration declaration, boolean ignoresCase, Binder binder, JdbcGuards database) {
        BloomGuarded annotation = declaration.annotation();
        if (annotation.table().isBlank() || annotation.column().length == 0) {
            throw new GuardException("it is not a Spring Data id lookup or derived query (a @Query, a named query,"
                    + " a default method or a fragment replaces one), so its key is unknown. Give table and column.");
        }
        List<KeyPart> parts = annotation.key().length > 0 ? expressions(declaration) : parameters(declaration);
        if (parts.size() != annotation.column().length) {
            throw new GuardException("it has " + annotation.column().length + " column(s) but " + parts.size()
                    + (annotation.key().length > 0 ? " key(s)" : " parameter(s)") + ". Give one key for each column.");
        }
        KeyColumns columns = database.resolve(annotation.table(), List.of(annotation.column()));
        List<KeyPart> bound = new ArrayList<>();
        for (KeyPart part : parts) {
            bound.add(converted(part, binder.bindingOf(columns, bound.size(), indexOf(part), part.keyType())));
        }
        boolean caseBlind = ignoresCase || annotation.ignoreCase();
        return new Key(columns, bound, caseBlind ? Set.copyOf(columns.columns()) : Set.of(), !caseBlind);
    }

    /** The key of a query that a framework derived. The annotation can choose among its conditions, but add none. */
    static Key derived(Declaration declaration, List<Condition> conditions, JdbcGuards database) {
        BloomGuarded annotation = declaration.annotation();
        List<Equality> usable = conditions.stream()
                .filter(Equality.class::isInstance)
                .map(Equality.class::cast)
                .toList();
        List<Equality> chosen = annotation.column().length > 0 && !usable.isEmpty()
                ? named(annotation, usable, conditions, database)
                : unique(declaration, usable, database).orElseGet(() -> List.of(first(conditions)));
        Key key = of(declaration, chosen, database);
        if (!annotation.table().isEmpty()
                && !database.resolve(annotation.table(), columnsOf(chosen)).equals(key.columns())) {
            throw new GuardException(
                    "the query reads " + chosen.get(0).table() + ", not " + annotation.table() + ". Remove table.");
        }
        if (annotation.key().length > 0 && !indexes(expressions(declaration)).equals(indexes(key.parts()))) {
            throw new GuardException("key is not what the query compares the column with. Remove key.");
        }
        return key;
    }

    private static Equality first(List<Condition> conditions) {
        if (conditions.get(0) instanceof Unusable unusable) {
            throw new GuardException(unusable.reason());
        }
        return (Equality) conditions.get(0);
    }

    private static List<Equality> named(
            BloomGuarded annotation, List<Equality> usable, List<Condition> conditions, JdbcGuards database) {
        String table = annotation.table().isEmpty() ? usable.get(0).table() : annotation.table();
        List<Equality> chosen = new ArrayList<>();
        for (String column : annotation.column()) {
            KeyColumns wanted = database.resolve(table, List.of(column));
            chosen.add(usable.stream()
                    .filter(equality -> resolved(List.of(equality), database)
                            .filter(wanted::equals)
                            .isPresent())
                    .findFirst()
                    .orElseThrow(() -> new GuardException("the query has no equality on " + table + "." + column
                            + ". Name a column among " + columnsOf(usable) + "."
                            + conditions.stream()
                                    .map(each -> each instanceof Unusable other ? " Also, " + other.reason() : "")
                                    .collect(Collectors.joining()))));
        }
        return chosen;
    }

    /** The smallest set of conditions that a unique index covers. */
    private static Optional<List<Equality>> unique(
            Declaration declaration, List<Equality> usable, JdbcGuards database) {
        int count = Math.min(usable.size(), MAX_SEARCHED);
        return IntStream.range(1, 1 << count)
                .boxed()
                .sorted(Comparator.comparingInt(Integer::bitCount))
                .map(mask -> IntStream.range(0, count)
                        .filter(index -> (mask & (1 << index)) != 0)
                        .mapToObj(usable::get)
                        .toList())
                .filter(subset -> !hasSeveralCollections(subset.stream().map(each -> partOf(declaration, each))))
                .filter(subset ->
                        resolved(subset, database).filter(database::isUnique).isPresent())
                .findFirst();
    }

    /** Empty if these cannot be a key. That is no mistake unless they are then chosen. */
    private static Optional<KeyColumns> resolved(List<Equality> equalities, JdbcGuards database) {
        if (equalities.stream().map(Equality::table).distinct().count() > 1) {
            return Optional.empty();
        }
        try {
            return Optional.of(database.resolve(equalities.get(0).table(), columnsOf(equalities)));
        } catch (GuardException unsuitable) {
            return Optional.empty();
        }
    }

    private static Key of(Declaration declaration, List<Equality> chosen, JdbcGuards database) {
        KeyColumns columns = database.resolve(chosen.get(0).table(), columnsOf(chosen));
        return new Key(
                columns,
                chosen.stream().map(each -> partOf(declaration, each)).toList(),
                IntStream.range(0, chosen.size())
                        .filter(index -> chosen.get(index).ignoresCase()
                                || declaration.annotation().ignoreCase())
                        .mapToObj(columns.columns()::get)
                        .collect(Collectors.toSet()),
                !declaration.annotation().ignoreCase()
                        && chosen.stream()
                                .filter(Equality::ignoresCase)
                                .allMatch(each -> isOneString(partOf(declaration, each))));
    }

    /** Only then does Spring Data leave the upper-casing of both sides to the database. */
    private static boolean isOneString(KeyPart part) {
        return part.type().toClass() == String.class && part.keyType() == String.class;
    }

    private static KeyPart partOf(Declaration declaration, Equality equality) {
        return converted(
                new KeyPart.Parameter(equality.parameter(), declaration.parameterType(equality.parameter())),
                equality.binding());
    }

    private static KeyPart converted(KeyPart part, @Nullable Binding binding) {
        return binding == null ? part : new KeyPart.Converted(part, binding);
    }

    private static boolean hasSeveralCollections(Stream<KeyPart> parts) {
        return parts.filter(KeyPart::isMany).map(KeyPart::source).distinct().count() > 1;
    }

    private static List<String> columnsOf(List<Equality> equalities) {
        return equalities.stream().map(Equality::column).toList();
    }

    private static List<Integer> indexes(List<KeyPart> parts) {
        return parts.stream().map(Key::indexOf).toList();
    }

    private static int indexOf(KeyPart part) {
        return part.source() instanceof KeyPart.Parameter parameter ? parameter.index() : -1;
    }

    private static List<KeyPart> expressions(Declaration declaration) {
        return Arrays.stream(declaration.annotation().key())
                .map(text -> KeyExpression.parse(text, declaration))
                .toList();
    }

    private static List<KeyPart> parameters(Declaration declaration) {
        return IntStream.range(0, declaration.method().getParameterCount())
                .filter(index -> !SHAPING.contains(
                        declaration.parameterType(index).toClass().getName()))
                .<KeyPart>mapToObj(index -> new KeyPart.Parameter(index, declaration.parameterType(index)))
                .toList();
    }
}
