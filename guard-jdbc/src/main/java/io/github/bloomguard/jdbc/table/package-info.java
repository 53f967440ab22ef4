/** Tables, their key columns and how their values compare, whatever the database. */
@NullMarked
package io.github.bloomguard.jdbc.table;

import org.jspecify.annotations.NullMarked;
