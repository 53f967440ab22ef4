package io.github.bloomguard.redis.internal;

import io.github.bloomguard.spi.Position;

/**
 * What instances must agree on about one generation of a filter.
 *
 * @param bias the table's estimated size less the keys scanned, if that is negative
 * @param position the scan has seen every write up to here
 */
record Manifest(String id, ShardedLayout layout, long capacity, long bias, Position position) {

    static Manifest parse(String text) {
        String[] lines = text.split("\n", 5);
        return new Manifest(
                lines[0],
                ShardedLayout.parse(lines[1]),
                Long.parseLong(lines[2]),
                Long.parseLong(lines[3]),
                Position.parse(lines[4]));
    }

    String text() {
        return id + '\n' + layout.describe() + '\n' + capacity + '\n' + bias + '\n' + position;
    }

    Manifest withBias(long measured) {
        return new Manifest(id, layout, capacity, measured, position);
    }
}
