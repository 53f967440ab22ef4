/** Internal: what a persistence framework knows about a method. Spring Data and Hibernate stop here. */
@NullMarked
package io.github.bloomguard.spring.mapping;

import org.jspecify.annotations.NullMarked;
