/** Internal: which database a method reads, and what the calling thread has open on it. */
@NullMarked
package io.github.bloomguard.spring.source;

import org.jspecify.annotations.NullMarked;
