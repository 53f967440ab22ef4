/** The guard: a filter kept true to a table, and the verdicts it gives. */
@NullMarked
package io.github.bloomguard;

import org.jspecify.annotations.NullMarked;
