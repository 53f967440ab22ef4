/**
 * A small shop. All that it needs to be guarded are the annotations in {@link ProductRepository} and
 * {@link CustomerRepository}.
 */
@NullMarked
package io.github.bloomguard.shop;

import org.jspecify.annotations.NullMarked;
