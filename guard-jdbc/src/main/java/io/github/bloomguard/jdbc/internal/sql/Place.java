package io.github.bloomguard.jdbc.internal.sql;

import static io.github.bloomguard.jdbc.internal.sql.NoLookup.require;

import java.util.ArrayList;
import java.util.List;

/**
 * Where in a statement an expression stands.
 *
 * @param query the innermost query around it
 * @param outputs the queries in whose select list, HAVING or ORDER BY it stands. PostgreSQL gives an aggregate to the
 *     innermost query whose columns it uses, which may be any of these.
 * @param fallible whether something around it can fail on its value, as a division or a cast can
 * @param depth how many nodes are above it
 */
record Place(Query query, List<Query> outputs, boolean fallible, int depth) {
    /** Each term of a chain of ANDs or ORs is a level. */
    private static final int MAX_DEPTH = 400;

    Place {
        require(depth <= MAX_DEPTH);
    }

    Place below() {
        return new Place(query, outputs, fallible, depth + 1);
    }

    Place fallibleIf(boolean condition) {
        return new Place(query, outputs, fallible || condition, depth);
    }

    Place within(Query subquery) {
        return new Place(subquery, outputs, fallible, depth + 1);
    }

    Place inOutput() {
        List<Query> more = new ArrayList<>(outputs);
        more.add(query);
        return new Place(query, more, fallible, depth);
    }
}
