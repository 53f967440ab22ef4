/** Spring Data JDBC, which is optional. */
@NullMarked
package io.github.bloomguard.spring.internal.datajdbc;

import org.jspecify.annotations.NullMarked;
