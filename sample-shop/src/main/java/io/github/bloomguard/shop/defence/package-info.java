/** The demonstration: a flood, a switch between three defences, and what is measured. An application needs none of it. */
@NullMarked
package io.github.bloomguard.shop.defence;

import org.jspecify.annotations.NullMarked;
