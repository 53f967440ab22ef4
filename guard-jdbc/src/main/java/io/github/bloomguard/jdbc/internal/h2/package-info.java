/** H2 in this JVM. */
@NullMarked
package io.github.bloomguard.jdbc.internal.h2;

import org.jspecify.annotations.NullMarked;
