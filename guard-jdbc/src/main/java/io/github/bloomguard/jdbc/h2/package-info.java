/** Write hooks for H2 in this JVM: a Java trigger that reports keys in the writer's own thread. */
@NullMarked
package io.github.bloomguard.jdbc.h2;

import org.jspecify.annotations.NullMarked;
