/** What the write hooks cost the database and its writers. */
@NullMarked
package io.github.bloomguard.benchmarks.hooks;

import org.jspecify.annotations.NullMarked;
