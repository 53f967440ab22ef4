/** Answers a guarded method's calls before its cache, where that is proved to be right. */
@NullMarked
package io.github.bloomguard.spring.internal.aspect;

import org.jspecify.annotations.NullMarked;
