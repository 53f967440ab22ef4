package io.github.bloomguard.benchmarks.load;

/** What runs beside the shoppers: a flood of unknown keys, and on a busy table an outside writer. */
record Scenario(Defence defence, boolean flooded, boolean busy) {

    static Scenario noFlood(boolean busy) {
        return new Scenario(Defence.NONE, false, busy);
    }

    static Scenario flood(Defence defence, boolean busy) {
        return new Scenario(defence, true, busy);
    }

    String label() {
        return flooded ? defence.label : "no flood";
    }
}
