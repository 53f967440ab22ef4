package io.github.bloomguard;

/**
 * What a user may choose about one guard.
 *
 * @param falsePositiveRate the share of absent keys that may pass the filter, from 1e-9 to 0.5
 */
public record GuardSettings(double falsePositiveRate) {
    public static final GuardSettings DEFAULTS = new GuardSettings(0.001);

    public GuardSettings {
        if (!(falsePositiveRate >= 1e-9 && falsePositiveRate <= 0.5)) {
            throw new IllegalArgumentException(
                    "The false-positive rate must be from 1e-9 to 0.5 (0.001 is 0.1%), but is " + falsePositiveRate);
        }
    }
}
