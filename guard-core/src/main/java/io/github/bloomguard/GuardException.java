package io.github.bloomguard;

import org.jspecify.annotations.Nullable;

/** A guard cannot be right as it is set up. The message names the cause and the fix. */
public class GuardException extends RuntimeException {

    public GuardException(String message) {
        super(message);
    }

    public GuardException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
