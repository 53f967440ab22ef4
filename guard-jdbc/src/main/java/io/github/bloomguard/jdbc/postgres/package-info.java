/** Write hooks for PostgreSQL: triggers append keys to a journal, which each instance reads under a lease. */
@NullMarked
package io.github.bloomguard.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
