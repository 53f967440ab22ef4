/** The filters, timed beside those of other libraries. */
@NullMarked
package io.github.bloomguard.benchmarks.filters;

import org.jspecify.annotations.NullMarked;
