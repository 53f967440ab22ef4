/** Internal: properties, beans and start-up. */
@NullMarked
package io.github.bloomguard.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
