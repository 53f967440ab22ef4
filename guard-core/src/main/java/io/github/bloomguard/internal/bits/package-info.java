/** Hashing and the Bloom filter's layout, which the filters on the heap and in Redis share. */
@NullMarked
package io.github.bloomguard.internal.bits;

import org.jspecify.annotations.NullMarked;
