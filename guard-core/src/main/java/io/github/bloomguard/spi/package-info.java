/** What a database or a filter store implements. Applications need none of it. */
@NullMarked
package io.github.bloomguard.spi;

import org.jspecify.annotations.NullMarked;
