/** PostgreSQL. */
@NullMarked
package io.github.bloomguard.jdbc.internal.postgres;

import org.jspecify.annotations.NullMarked;
