/** Internal: turns a declaration into a key, its columns and an absent answer. */
@NullMarked
package io.github.bloomguard.spring.method;

import org.jspecify.annotations.NullMarked;
