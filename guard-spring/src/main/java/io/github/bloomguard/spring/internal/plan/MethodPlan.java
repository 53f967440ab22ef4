package io.github.bloomguard.spring.internal.plan;

import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.spring.internal.result.AbsentResults;
import io.github.bloomguard.spring.internal.result.QueryResult;
import org.jspecify.annotations.Nullable;

/**
 * All that can be known about a guarded method before its guard exists.
 *
 * @param obstacle why the aspect can never answer it; null if it may once the method is proved
 * @param queryResult what its mapping says that it gives for an absent key; null if that must be seen first
 */
public record MethodPlan(
        Declaration declaration,
        GuardedDatabase database,
        Key key,
        AbsentResults results,
        @Nullable String obstacle,
        QueryDescription.Source source,
        @Nullable QueryResult queryResult) {

    /** Whether a framework makes its query, so that nothing can change the key. */
    public boolean derived() {
        return source == QueryDescription.Source.DERIVED;
    }
}
