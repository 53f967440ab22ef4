/** Polling and leases, for any database whose write hooks fill a journal. */
@NullMarked
package io.github.bloomguard.jdbc.internal.journal;

import org.jspecify.annotations.NullMarked;
