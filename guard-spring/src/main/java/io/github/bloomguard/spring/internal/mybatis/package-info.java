/** MyBatis, which is optional. */
@NullMarked
package io.github.bloomguard.spring.internal.mybatis;

import org.jspecify.annotations.NullMarked;
