package io.github.bloomguard;

/** A guard's answer for one key. Only {@link #ABSENT} ends a lookup; the others say why it goes through. */
public enum Verdict {
    /** No row that the caller could see has this key. */
    ABSENT,
    /** The filter holds the key, or mistakes it for one that it holds. */
    MAYBE_PRESENT,
    /** The guard has no filter that it trusts: it is warming up, recovering or closed. */
    NOT_READY,
    /** An operator has suspended the guard. */
    SUSPENDED,
    /** The key is null, longer than 8,192 characters, or a value that the guard cannot compare as the database would. */
    UNKNOWN_KEY,
    /** The caller may hold writes that it has not yet sent to the database. */
    UNFLUSHED_WORK,
    /** The caller's transaction is not known to be READ COMMITTED, so it may see rows that are gone. */
    ISOLATION,
    /** The caller's session may have another schema or role than the guard's, or its transaction has failed. */
    SESSION_STATE,
    /** The caller's transaction is open at the server, and there is no lease to show that it has written no key. */
    NO_LEASE,
    /** The journal could not be read in time. */
    NO_SYNC,
    /** The filter is kept in a store that did not answer in time, or has lost some of it. */
    NO_STORE,
    /** The filter lacks the key, but the statement must run once to show what it gives when it finds nothing. */
    FIRST_RUN,
    /** The filter lacks the key, but the method had to run, and sent no statement that could be answered. */
    METHOD_RULE
}
