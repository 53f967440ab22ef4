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

    private record Entry(Parameters.Signature signature, ResultShape shape, long catalogVersion, long learnedAt) {}

    private final Lookup lookup;
    private final List<KeyTerms> keyTerms;
    private final KnownShapes known;
    private final boolean convertsText;
    private volatile List<Entry> entries = List.of();

    ResultShapes(Lookup lookup, List<KeyTerms> keyTerms, PooledSessions sessions) {
        this.lookup = lookup;
        this.keyTerms = keyTerms;
        this.known = sessions.shapes();
        this.convertsText = sessions.convertsText();
    }

    boolean anyKnown() {
        List<Entry> current = entries;
        return !current.isEmpty() && current.get(0).catalogVersion == known.catalogVersion();
    }

    @Nullable
    ResultShape find(Parameters parameters) {
        for (Entry entry : entries) {
            if (parameters.match(entry.signature)) {
                boolean holds = entry.catalogVersion == known.catalogVersion()
                        && Math.abs(System.currentTimeMillis() - entry.learnedAt) < LIFETIME_MS;
                return holds ? entry.shape : null;
            }
        }
        return null;
    }

    /**
     * Copies a real result that has found nothing. If two threads race, the loser's is learned again later.
     *
     * @param catalogVersion as it was before the statement ran
     */
    void learn(Parameters parameters, ResultSet rows, long catalogVersion) throws SQLException {
        Parameters.Signature signature =
                parameters.signature(lookup.parameters(), keysTakenAsTheyAre(parameters), convertsText);
        if (signature == null) {
            return;
        }
        List<Entry> next = new ArrayList<>();
        ResultShape shape = known.shared(ResultShape.of(lookup, rows));
        next.add(new Entry(signature, shape, catalogVersion, System.currentTimeMillis()));
        entries.stream()
                .filter(entry -> !parameters.match(entry.signature))
                .limit(MAX_SIGNATURES - 1)
                .forEach(next::add);
        entries = next;
    }

    /** Finds the parameters that are compared with a guarded column of their own type, and so need no conversion. */
    private BitSet keysTakenAsTheyAre(Parameters parameters) {
        BitSet keys = new BitSet();
        for (KeyTerms key : keyTerms) {
            for (int part = 0; part < key.terms().size(); part++) {
                for (Lookup.Value value : key.terms().get(part).values()) {
                    int index = value instanceof Lookup.Parameter parameter
                            ? parameter.index()
                            : value instanceof Lookup.Elements array ? array.index() : 0;
                    if (index > 0 && key.guard().key().isComparable(part, typeOf(parameters.valueOf(index)))) {
                        keys.set(index);
                    }
                }
            }
        }
        return keys;
    }

    private static Class<?> typeOf(Object value) {
        return value instanceof Object[] ? value.getClass().getComponentType() : value.getClass();
    }

    void forget() {
        entries = List.of();
    }
}
