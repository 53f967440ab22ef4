/** The store that keeps a guard's filter on the heap. */
@NullMarked
package io.github.bloomguard.internal.memory;

import org.jspecify.annotations.NullMarked;
