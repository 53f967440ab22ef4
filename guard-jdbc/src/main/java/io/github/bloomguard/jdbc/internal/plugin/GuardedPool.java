package io.github.bloomguard.jdbc.internal.plugin;

import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;

/**
 * What the connections of one plugin share, for as long as its guards stay the same.
 *
 * @param plugin the data source that hands them out
 * @param pool the one that they borrow from
 * @param commits counts their commits that may have written
 */
record GuardedPool(
        DataSource plugin,
        DataSource pool,
        PooledSessions sessions,
        StatementPlans plans,
        ContinuedTransactions continued,
        AtomicLong commits) {}
