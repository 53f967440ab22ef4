/** What a guarded call costs through Spring's proxy, beside a cache hit. */
@NullMarked
package io.github.bloomguard.benchmarks.proxy;

import org.jspecify.annotations.NullMarked;
