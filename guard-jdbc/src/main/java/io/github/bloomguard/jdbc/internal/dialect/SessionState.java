package io.github.bloomguard.jdbc.internal.dialect;

import java.util.List;

/**
 * What decides which rows a statement finds on one connection.
 *
 * @param settings its database, role, schemas and isolation, in a form that is only compared
 * @param temporaryTables those that stand in front of other tables of their names
 */
public record SessionState(List<Object> settings, List<String> temporaryTables) {}
