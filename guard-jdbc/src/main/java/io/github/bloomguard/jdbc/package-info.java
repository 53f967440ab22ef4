/** Guards on a JDBC data source, with or without Spring. */
@NullMarked
package io.github.bloomguard.jdbc;

import org.jspecify.annotations.NullMarked;
