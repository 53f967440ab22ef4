package io.github.bloomguard;

/** What a caller has open at the database, which decides the rows that it can see. */
public enum Transaction {
    /** No transaction is open at the server: the caller sees committed rows alone. */
    NONE,
    /** One is open at READ COMMITTED. It may hold locks, so its lookups never wait for the write hooks. */
    OPEN,
    /** The caller may hold writes that the database has not seen yet. */
    UNFLUSHED,
    /** Another isolation level, or a transaction that cannot be inspected. */
    OPAQUE
}
