package io.github.bloomguard;

/** A guard's answer for one key. Only {@link #ABSENT} ends a lookup; the others say why it goes through. */
public enum Verdict {
    /** No row that the caller could see has this key. */
    ABSENT,
    /** The filter holds the key, or mistakes it for one that it holds. */
    MAYBE_PRESENT,
    /** The guard has no filter that it trusts: it is warming up, mending or closed. */
    NOT_READY,
    /** An operator has suspended the guard. */
    SUSPENDED,
    /** The key is null, or a value that the guard cannot compare as the database would. */
    UNKNOWN_KEY,
    /** The caller may hold writes that it has not yet sent to the database. */
    UNFLUSHED_WORK,
    /** The caller's transaction is not known to be READ COMMITTED, so it may see rows that are gone. */
    ISOLATION,
    /** The caller's transaction can write, and the table is too busy for the lease that would show it has not. */
    NO_LEASE,
    /** The journal could not be read in time. */
    NO_SYNC,
    /** The filter is kept in a store that did not answer in time, or has lost some of it. */
    NO_STORE,
    /** The key is absent, but the method may reject this call, as for want of a transaction, and must get to do so. */
    METHOD_RULE
}
