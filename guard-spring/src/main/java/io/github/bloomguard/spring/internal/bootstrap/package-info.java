/** Starts and stops the guards that an application declares, with the settings that it gives them. */
@NullMarked
package io.github.bloomguard.spring.internal.bootstrap;

import org.jspecify.annotations.NullMarked;
