/** The trigger class, whose name H2 stores in users' database files. */
@NullMarked
package io.github.bloomguard.jdbc.h2;

import org.jspecify.annotations.NullMarked;
