/** The runs behind the manual's figures. */
@NullMarked
package io.github.bloomguard.benchmarks;

import org.jspecify.annotations.NullMarked;
