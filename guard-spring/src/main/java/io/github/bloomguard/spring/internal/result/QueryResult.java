package io.github.bloomguard.spring.internal.result;

/** What a query that a framework derives gives, before the method's return type is wrapped around it. */
public enum QueryResult {
    /** Rows, for a container to hold. */
    ROWS,
    /** At most one row, which is the method's result itself. */
    ENTITY,
    COUNT,
    EXISTS
}
