/** What the JDBC plugin saves an absent lookup, and what it costs every other statement. */
@NullMarked
package io.github.bloomguard.benchmarks.plugin;

import org.jspecify.annotations.NullMarked;
