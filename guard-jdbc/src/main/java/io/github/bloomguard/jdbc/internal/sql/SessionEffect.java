package io.github.bloomguard.jdbc.internal.sql;

/** How far a statement may change what later statements mean. Each effect includes those before it. */
public enum SessionEffect {
    /** It reads or writes rows, and no more. */
    NONE,
    /** It may begin a transaction, or change the schema, role or isolation of the current one. A call may. */
    CONNECTION,
    /** Such a change may outlive the connection's return to its pool, as with {@code SET} or a temporary table. */
    SESSION,
    /** It may alter or drop a table, or take a right away, and so make valid queries invalid. */
    CATALOG;

    /** Judges a text in one pass, without parsing it. In doubt it gives the greater effect. */
    public static SessionEffect of(String sql) {
        return EffectScan.of(sql);
    }
}
