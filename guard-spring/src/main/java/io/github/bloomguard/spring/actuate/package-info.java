/** Internal: the management endpoint. Actuator stops here. */
@NullMarked
package io.github.bloomguard.spring.actuate;

import org.jspecify.annotations.NullMarked;
