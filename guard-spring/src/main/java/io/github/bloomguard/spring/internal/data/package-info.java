/** What Spring Data's stores have in common. It is loaded only if Spring Data is there. */
@NullMarked
package io.github.bloomguard.spring.internal.data;

import org.jspecify.annotations.NullMarked;
