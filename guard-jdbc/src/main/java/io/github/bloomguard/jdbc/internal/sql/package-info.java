/** Reads SQL text: which statements are lookups, and which may change a session. It knows no guard or connection. */
@NullMarked
package io.github.bloomguard.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
