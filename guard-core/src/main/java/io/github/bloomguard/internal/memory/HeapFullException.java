package io.github.bloomguard.internal.memory;

import io.github.bloomguard.GuardException;

/** The budget had room for a filter, but the heap has not. Each attempt costs a full collection, so they are far apart. */
public final class HeapFullException extends GuardException {
    HeapFullException(long bytes) {
        super("The heap has no room for a filter of " + bytes + " bytes. Lower max-memory.");
    }
}
