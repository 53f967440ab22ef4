package io.github.bloomguard.jdbc.internal.plugin;

/** What the connections of one plugin share, for as long as its guards stay the same. */
record GuardedPool(JdbcPlugin plugin, PooledSessions sessions, StatementPlans plans, ContinuedTransactions continued) {}
