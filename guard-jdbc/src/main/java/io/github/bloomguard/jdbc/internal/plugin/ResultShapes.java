package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.Lookup;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The empty results that one lookup has really given. Each also shows that the statement is valid, but only with
 * parameters of the same types, so there is one for each such signature.
 */
final class ResultShapes {
    private static final int MAX_SIGNATURES = 16;

    /** Others may alter a table or take a right away. After this long the statement runs again, and shows that. */
    private static final long LIFETIME_MS = TimeUnit.MINUTES.toMillis(5);

    private record Entry(Parameters.Signature signature, ResultShape shape, long learnedAt) {}

    private final Lookup lookup;
    private final BitSet keyParameters = new BitSet();
    private volatile List<Entry> entries = List.of();

    ResultShapes(Lookup lookup, List<KeyTerms> keyTerms) {
        this.lookup = lookup;
        keyTerms.stream()
                .flatMap(key -> key.terms().stream())
                .flatMap(term -> term.values().stream())
                .forEach(value -> {
                    if (value instanceof Lookup.Parameter parameter) {
                        keyParameters.set(parameter.index());
                    }
                });
    }

    boolean anyKnown() {
        return !entries.isEmpty();
    }

    @Nullable
    ResultShape find(Parameters parameters) {
        for (Entry entry : entries) {
            if (parameters.match(entry.signature)) {
                return Math.abs(System.currentTimeMillis() - entry.learnedAt) < LIFETIME_MS ? entry.shape : null;
            }
        }
        return null;
    }

    /** Copies a real result that has found nothing. If two threads race, the loser's is learned again later. */
    void learn(Parameters parameters, ResultSet rows) throws SQLException {
        List<Entry> next = new ArrayList<>();
        next.add(new Entry(
                parameters.signature(lookup.parameters(), keyParameters),
                ResultShape.of(lookup.result(), rows),
                System.currentTimeMillis()));
        entries.stream()
                .filter(entry -> !parameters.match(entry.signature))
                .limit(MAX_SIGNATURES - 1)
                .forEach(next::add);
        entries = next;
    }

    void forget() {
        entries = List.of();
    }
}
