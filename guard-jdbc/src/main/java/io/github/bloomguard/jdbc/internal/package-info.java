/** What {@code JdbcGuards} and the Spring module share. It is no part of the API, and changes without notice. */
@NullMarked
package io.github.bloomguard.jdbc.internal;

import org.jspecify.annotations.NullMarked;
