/** Write hooks for an application that reports its own keys, and so needs no trigger. */
@NullMarked
package io.github.bloomguard.jdbc.application;

import org.jspecify.annotations.NullMarked;
