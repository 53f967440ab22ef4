/** All that differs between the databases that a run can measure. */
@NullMarked
package io.github.bloomguard.benchmarks.database;

import org.jspecify.annotations.NullMarked;
