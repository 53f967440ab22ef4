/** Decides when a guard's filter is built again, and retries a build that fails. */
@NullMarked
package io.github.bloomguard.internal.rebuild;

import org.jspecify.annotations.NullMarked;
