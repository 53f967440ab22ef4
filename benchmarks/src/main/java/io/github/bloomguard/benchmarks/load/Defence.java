package io.github.bloomguard.benchmarks.load;

/** What the shop does about unknown keys. */
enum Defence {
    NONE("none", "no defence"),
    NULLS("nulls", "null caching"),
    GUARD("guard", "guard");

    final String mode;
    final String label;

    Defence(String mode, String label) {
        this.mode = mode;
        this.label = label;
    }
}
