/** A guard's filter in a file, which spares a restart the scan. */
@NullMarked
package io.github.bloomguard.internal.snapshot;

import org.jspecify.annotations.NullMarked;
