/**
 * The JDBC plugin: a data source around one pool, which answers lookups of absent keys and borrows a connection only for
 * what must really run.
 */
@NullMarked
package io.github.bloomguard.jdbc.internal.plugin;

import org.jspecify.annotations.NullMarked;
