package io.github.bloomguard.jdbc.internal.plugin;

import java.sql.SQLException;

/** One of the ways to execute a statement of the driver. */
interface Execution<S, R> {
    R on(S statement) throws SQLException;
}
