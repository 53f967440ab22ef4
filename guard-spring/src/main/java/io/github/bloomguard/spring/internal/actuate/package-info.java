/** Internal: the management endpoint, meters and health. */
@NullMarked
package io.github.bloomguard.spring.internal.actuate;

import org.jspecify.annotations.NullMarked;
