package io.github.bloomguard.spi;

import io.github.bloomguard.GuardException;

/** A filter was dropped while it was being built, through no fault of the scan. */
public final class ScanOvertakenException extends GuardException {
    public ScanOvertakenException() {
        super("The write hooks were interrupted during the scan");
    }
}
