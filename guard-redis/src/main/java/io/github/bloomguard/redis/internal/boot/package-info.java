/** Offers the Redis store to a Spring Boot application. */
@NullMarked
package io.github.bloomguard.redis.internal.boot;

import org.jspecify.annotations.NullMarked;
