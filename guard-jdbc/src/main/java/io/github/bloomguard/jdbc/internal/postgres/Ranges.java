package io.github.bloomguard.jdbc.internal.postgres;

import java.sql.SQLException;

/** A way to walk through a table in ranges that do not overlap. The size of a range is in units of its own. */
interface Ranges {

    /**
     * The SQL for one range.
     *
     * @param rows a query for the key's columns where none is NULL, and last, if {@link #isCounted}, a count of rows
     * @param unchanged a condition that is true if those are the rows of the snapshot
     * @param extent a number that {@link #advance} is given
     * @param mark text for {@link ScanTransaction#keepMark}, which may select from the rows as {@code chunk (k0, k1, …)}
     */
    record Range(String rows, String unchanged, String extent, String mark) {}

    boolean isCounted();

    long firstSize();

    long maxSize();

    /** The range that follows those that have been read. */
    Range next(long size);

    /** Moves past a range that had this many rows, and returns whether there is more to read. */
    boolean advance(long size, long rows, long extent) throws SQLException;

    /** What a user can do if even the smallest range takes too long. */
    String cure();
}
