/** Puts the JDBC plugin around the application's pools, and finds the pool under any data source. */
@NullMarked
package io.github.bloomguard.spring.internal.pool;

import org.jspecify.annotations.NullMarked;
