package io.github.bloomguard;

/**
 * How far a journal has been read. Its transactions are numbered in the order in which they began, and commit in any.
 *
 * @param origin the journal and the encoding of its keys. Positions of different origins have nothing in common.
 * @param low all transactions below this have been read
 * @param high no transaction from this on has been read
 * @param open those in between that have not, with commas between
 */
public record Position(String origin, long low, long high, String open) {

    /** The position that has read exactly the transactions below a number. */
    public static Position below(String origin, long transaction) {
        return new Position(origin, transaction, transaction, "");
    }

    /** Reads what {@link #toString} wrote. */
    public static Position parse(String text) {
        String[] parts = text.split(":", 4);
        return new Position(parts[3], Long.parseLong(parts[0]), Long.parseLong(parts[1]), parts[2]);
    }

    @Override
    public String toString() {
        return low + ":" + high + ":" + open + ":" + origin;
    }
}
