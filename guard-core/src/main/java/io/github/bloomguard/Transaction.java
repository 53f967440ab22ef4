package io.github.bloomguard;

/** What a caller has open at the database, which decides the rows that it can see. */
public enum Transaction {
    /** No transaction: the caller sees committed rows alone. */
    NONE,
    /** READ COMMITTED, and the server confirms that it has not written and cannot write. */
    READ_ONLY,
    /** READ COMMITTED, with all of its writes sent to the database. */
    READ_WRITE,
    /** It may hold writes that the database has not seen yet. */
    UNFLUSHED,
    /** Another isolation level, or a transaction that cannot be inspected. */
    OPAQUE
}
