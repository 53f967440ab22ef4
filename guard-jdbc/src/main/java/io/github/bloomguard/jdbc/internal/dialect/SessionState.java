package io.github.bloomguard.jdbc.internal.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides which rows a statement finds on one connection.
 *
 * @param settings its database, role, schemas and isolation, in a form that is only compared
 * @param temporaryTables those that stand in front of other tables of their names
 * @param obstacle a setting under which no lookup can be answered, and what to do about it; or null
 */
public record SessionState(
        List<Object> settings,
        List<String> temporaryTables,
        @Nullable String obstacle) {
    public SessionState(List<Object> settings, List<String> temporaryTables) {
        this(settings, temporaryTables, null);
    }
}
