/** Timing, statistics and tables that several runs share. */
@NullMarked
package io.github.bloomguard.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
