/** Turns a declaration into all that can be known of its method before the guard exists. */
@NullMarked
package io.github.bloomguard.spring.internal.plan;

import org.jspecify.annotations.NullMarked;
