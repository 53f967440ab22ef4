/** What a method gives when it finds nothing: one adapter for each kind of return type. */
@NullMarked
package io.github.bloomguard.spring.internal.result;

import org.jspecify.annotations.NullMarked;
