/** What it takes, beyond a miss in the filter, to call a key absent. */
@NullMarked
package io.github.bloomguard.internal.freshness;

import org.jspecify.annotations.NullMarked;
