/** Internal: the management endpoint, meters and health. */
@NullMarked
package io.github.bloomguard.spring.actuate;

import org.jspecify.annotations.NullMarked;
