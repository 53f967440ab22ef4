package io.github.bloomguard.jdbc.internal.dialect;

/** How a driver's forward-only results behave, which those of the plugin copy. */
public enum ResultHabits {
    /** As JDBC describes. */
    STANDARD,
    /**
     * A result stays open when its statement runs again, and has metadata even when closed. Its row number is always 0.
     * Only {@code CLOSE_CURRENT_RESULT} makes {@code getMoreResults} close it, and any other argument is accepted.
     */
    LENIENT
}
