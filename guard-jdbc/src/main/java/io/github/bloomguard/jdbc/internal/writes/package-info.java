/** Write hooks that the application itself reports to. */
@NullMarked
package io.github.bloomguard.jdbc.internal.writes;

import org.jspecify.annotations.NullMarked;
