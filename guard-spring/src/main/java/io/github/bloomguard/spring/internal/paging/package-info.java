/** Spring Data's pages and sorts, which any method may take or return. Only such a method loads these classes. */
@NullMarked
package io.github.bloomguard.spring.internal.paging;

import org.jspecify.annotations.NullMarked;
