/** What a guard costs PostgreSQL beside no guard, judged from outside the guard. */
@NullMarked
package io.github.bloomguard.benchmarks.cost;

import org.jspecify.annotations.NullMarked;
