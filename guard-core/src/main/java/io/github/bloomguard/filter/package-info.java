/** Thread-safe filters that tell which keys were certainly never added. */
@NullMarked
package io.github.bloomguard.filter;

import org.jspecify.annotations.NullMarked;
