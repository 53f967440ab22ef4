/** Hibernate and Spring Data JPA, which are optional. */
@NullMarked
package io.github.bloomguard.spring.internal.jpa;

import org.jspecify.annotations.NullMarked;
