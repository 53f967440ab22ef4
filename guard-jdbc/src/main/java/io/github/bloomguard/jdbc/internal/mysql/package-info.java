/** MySQL and MariaDB. */
@NullMarked
package io.github.bloomguard.jdbc.internal.mysql;

import org.jspecify.annotations.NullMarked;
