/** The guard behind {@link io.github.bloomguard.Guard}. Nothing under this package is API. */
@NullMarked
package io.github.bloomguard.internal;

import org.jspecify.annotations.NullMarked;
