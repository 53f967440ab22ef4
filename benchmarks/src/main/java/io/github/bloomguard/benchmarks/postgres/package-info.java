/** What the PostgreSQL hooks cost the database and its writers. */
@NullMarked
package io.github.bloomguard.benchmarks.postgres;

import org.jspecify.annotations.NullMarked;
