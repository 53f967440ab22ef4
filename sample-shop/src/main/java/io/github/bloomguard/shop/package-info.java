/** A small shop. All that it needs to be guarded is the annotation in {@link ProductRepository}. */
@NullMarked
package io.github.bloomguard.shop;

import org.jspecify.annotations.NullMarked;
