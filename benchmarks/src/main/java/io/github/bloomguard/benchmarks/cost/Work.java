package io.github.bloomguard.benchmarks.cost;

/**
 * What the server has done for one side.
 *
 * @param lookups those that reached a table
 * @param syncs the statements that read journals, each a round trip
 * @param journals the journals that those statements read
 */
record Work(long cpuNanos, long lookups, long syncs, long journals) {
    static final Work NONE = new Work(0, 0, 0, 0);

    Work plus(Work other) {
        return new Work(
                cpuNanos + other.cpuNanos, lookups + other.lookups, syncs + other.syncs, journals + other.journals);
    }
}
