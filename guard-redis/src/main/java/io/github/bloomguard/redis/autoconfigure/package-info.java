/** Offers the Redis store to a Spring Boot application. */
@NullMarked
package io.github.bloomguard.redis.autoconfigure;

import org.jspecify.annotations.NullMarked;
