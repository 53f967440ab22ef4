/** Internal: how the application's own writes reach a guard with {@code write-hooks=application}. */
@NullMarked
package io.github.bloomguard.spring.internal.writes;

import org.jspecify.annotations.NullMarked;
