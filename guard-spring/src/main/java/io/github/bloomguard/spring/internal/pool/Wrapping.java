package io.github.bloomguard.spring.internal.pool;

/** Whether the application's connections to a pool come from the JDBC plugin. */
public enum Wrapping {
    WRAPPED,
    /** The user has set {@code jdbc-plugin=false}, and so vouches for each declaration. */
    SWITCHED_OFF,
    /** The pool belongs to a parent context, or no proxy can stand in for its class. */
    IMPOSSIBLE
}
