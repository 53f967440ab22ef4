/** Tables, and how the values of their key columns compare. */
@NullMarked
package io.github.bloomguard.jdbc.internal.catalog;

import org.jspecify.annotations.NullMarked;
