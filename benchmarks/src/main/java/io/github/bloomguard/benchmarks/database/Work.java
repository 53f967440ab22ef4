package io.github.bloomguard.benchmarks.database;

/**
 * What the server has done for one side.
 *
 * @param lookups those that reached a table
 * @param syncs the statements that read journals, each a round trip
 * @param journals the journals that those statements read
 */
public record Work(long cpuNanos, long lookups, long syncs, long journals) {
    public static final Work NONE = new Work(0, 0, 0, 0);

    public Work plus(Work other) {
        return new Work(
                cpuNanos + other.cpuNanos, lookups + other.lookups, syncs + other.syncs, journals + other.journals);
    }
}
