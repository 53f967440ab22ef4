/** The Redis store beside Redisson. */
@NullMarked
package io.github.bloomguard.benchmarks.redis;

import org.jspecify.annotations.NullMarked;
