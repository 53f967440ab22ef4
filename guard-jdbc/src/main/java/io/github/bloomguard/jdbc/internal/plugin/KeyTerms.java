package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.sql.Lookup;
import io.github.bloomguard.jdbc.internal.sql.Lookup.LetterCase;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Term;
import io.github.bloomguard.jdbc.internal.sql.Syntax;
import io.github.bloomguard.spi.Comparison;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The terms of a lookup that fix one guard's key.
 *
 * @param terms one for each of the key's columns, in their order and named as in the catalog
 * @param comparison asks the table as these terms do; null if none can
 */
record KeyTerms(
        GuardedKey guard, List<Term> terms, @Nullable Comparison comparison) {

    /** A composite key's values multiply. A lookup of more keys than this goes through. */
    private static final int MAX_KEYS = 100_000;

    /** Finds the terms on one use of a table, if they cover the guard's key. */
    static Optional<KeyTerms> of(GuardedKey guard, Lookup.Table table, List<Term> all, Syntax syntax) {
        TableKey key = guard.key();
        List<Term> terms = new ArrayList<>();
        for (String column : key.columns()) {
            boolean caseBlind = key.ignoresCase(terms.size());
            Optional<Term> term = all.stream()
                    .filter(each -> each.table().equals(table) && syntax.isSameColumn(each.column(), column))
                    .filter(each -> caseBlind || each.letterCase() == LetterCase.EXACT)
                    .findFirst();
            if (term.isEmpty()) {
                return Optional.empty();
            }
            Term found = term.get();
            terms.add(new Term(table, column, found.letterCase(), found.values()));
        }
        Comparison comparison = terms.stream().anyMatch(term -> term.letterCase() == LetterCase.FOLDED)
                ? null
                : guard.comparison(terms.stream()
                        .filter(term -> term.letterCase() == LetterCase.UPPER)
                        .map(Term::column)
                        .collect(Collectors.toSet()));
        return Optional.of(new KeyTerms(guard, terms, comparison));
    }

    /** Returns every key that a matching row could have, or null if a value is not known. */
    @Nullable
    List<Object> keys(Parameters parameters) {
        if (terms.size() == 1) {
            return valuesOf(terms.get(0), parameters);
        }
        List<List<Object>> keys = List.of(List.of());
        for (Term term : terms) {
            List<Object> values = valuesOf(term, parameters);
            if (values == null || (long) keys.size() * values.size() > MAX_KEYS) {
                return null;
            }
            keys = combine(keys, values);
        }
        return Collections.unmodifiableList(keys);
    }

    /** Whether a value has its column's type and yet is not modelled, as text that the column's character set lacks. */
    boolean mayBeRejected(Parameters parameters) {
        TableKey key = guard.key();
        for (int part = 0; part < terms.size(); part++) {
            for (Object value : Objects.requireNonNullElse(valuesOf(terms.get(part), parameters), List.of())) {
                if (value != Parameters.UNKNOWN
                        && key.isComparable(part, value.getClass())
                        && key.type(part).canonical(value) == null) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<List<Object>> combine(List<List<Object>> keys, List<Object> values) {
        List<List<Object>> longer = new ArrayList<>(keys.size() * values.size());
        for (List<Object> key : keys) {
            for (Object value : values) {
                List<Object> parts = new ArrayList<>(key);
                parts.add(value);
                longer.add(parts);
            }
        }
        return longer;
    }

    private static @Nullable List<Object> valuesOf(Term term, Parameters parameters) {
        List<Object> values = new ArrayList<>(term.values().size());
        for (Lookup.Value value : term.values()) {
            if (value instanceof Lookup.Parameter parameter) {
                // NULL equals nothing, and Hibernate pads its lists with it. A list that begins with it stays unknown.
                if (values.isEmpty() || !parameters.isNull(parameter.index())) {
                    values.add(parameters.valueOf(parameter.index()));
                }
            } else if (value instanceof Lookup.Literal literal) {
                values.add(literal.value());
            } else if (parameters.valueOf(((Lookup.Elements) value).index()) instanceof Object[] elements) {
                values.addAll(Arrays.asList(elements));
            } else {
                return null;
            }
        }
        return values;
    }
}
