/** A guard's filter in Redis: its shards, their generations, and the keys that have yet to reach them. */
@NullMarked
package io.github.bloomguard.redis.internal;

import org.jspecify.annotations.NullMarked;
