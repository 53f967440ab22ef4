/** The interface that each database implements, and what its implementations share. */
@NullMarked
package io.github.bloomguard.jdbc.internal.dialect;

import org.jspecify.annotations.NullMarked;
