/** Filters kept in Redis, shared by all instances and never trusted after they have lost bits. */
@NullMarked
package io.github.bloomguard.redis;

import org.jspecify.annotations.NullMarked;
