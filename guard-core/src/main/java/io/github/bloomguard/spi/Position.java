package io.github.bloomguard.spi;

/**
 * How far a journal has been read. A journal numbers its writes, which need not become visible in that order.
 *
 * @param origin names the journal and the encoding of its keys. Positions of different origins have nothing in common.
 * @param low every write below this has been read
 * @param high no write from this on has been read
 * @param between the journal's own note of what it has read in between, without a colon. Empty if the two are equal.
 */
public record Position(String origin, long low, long high, String between) {

    /** The position that has read exactly the writes below a number. */
    public static Position below(String origin, long number) {
        return new Position(origin, number, number, "");
    }

    /** Reads what {@link #toString} wrote. */
    public static Position parse(String text) {
        String[] parts = text.split(":", 4);
        return new Position(parts[3], Long.parseLong(parts[0]), Long.parseLong(parts[1]), parts[2]);
    }

    /** The form in which snapshots and Redis store it. */
    @Override
    public String toString() {
        return low + ":" + high + ":" + between + ":" + origin;
    }
}
