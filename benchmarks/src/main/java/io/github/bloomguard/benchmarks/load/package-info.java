/** The sample shop on PostgreSQL, under shoppers and a flood of unknown keys. */
@NullMarked
package io.github.bloomguard.benchmarks.load;

import org.jspecify.annotations.NullMarked;
