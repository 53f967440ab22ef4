/** Internal: intercepts guarded methods. */
@NullMarked
package io.github.bloomguard.spring.aop;

import org.jspecify.annotations.NullMarked;
