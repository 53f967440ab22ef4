package io.github.bloomguard.jdbc.internal.sql;

/** How far a statement may change what later statements mean. Each effect includes those before it. */
public enum SessionEffect {
    /** It reads or writes rows, and no more. */
    NONE,
    /** It may end the current transaction, or change its schema or role until it ends. */
    CONNECTION,
    /**
     * A change may outlive the connection's return to its pool: a {@code SET}, a temporary table, a {@code BEGIN} that the
     * pool does not know of. A call may hide any of them.
     */
    SESSION,
    /** It may alter, replace or drop a table or view, or take a right away, and so make valid queries invalid. */
    CATALOG;

    public SessionEffect orGreater(SessionEffect other) {
        return compareTo(other) > 0 ? this : other;
    }
}
