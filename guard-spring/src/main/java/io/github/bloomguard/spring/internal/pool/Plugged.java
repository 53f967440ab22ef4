package io.github.bloomguard.spring.internal.pool;

import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;

/** The proxy of a pool, whose connections come from the JDBC plugin. */
public interface Plugged {
    JdbcPlugin bloomGuardPlugin();
}
