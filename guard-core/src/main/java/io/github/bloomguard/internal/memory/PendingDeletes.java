package io.github.bloomguard.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Decides when a committed delete may be taken out of one filter. */
final class PendingDeletes {

    /*
     * Taking out a key that the filter never counted, or taking it out twice, can remove another key's marks. Leaving it in
     * costs a false positive. So every doubt is settled by leaving it in.
     *
     * A new filter ignores deletes, since its scan may not see those rows either. Once the scan has its snapshot and all
     * deletes committed by then have been reported, later ones are of rows that the filter gets, from the scan or from a
     * hook. They are held until the scan has ended. They are also held while the filter is written to a file, which must
     * have no delete beyond its position.
     */

    private static final int MAX_HELD = 100_000;
    private static final long MAX_HELD_CHARACTERS = 4_000_000;

    private enum Mode {
        IGNORE,
        HOLD,
        APPLY
    }

    private final Consumer<Object> remove;
    private List<Object> held = new ArrayList<>();
    private long heldCharacters;
    private Mode mode = Mode.IGNORE;

    PendingDeletes(Consumer<Object> remove) {
        this.remove = remove;
    }

    synchronized void deleted(Object key) {
        if (mode == Mode.APPLY) {
            remove.accept(key);
        } else if (mode == Mode.HOLD && held.size() < MAX_HELD && heldCharacters < MAX_HELD_CHARACTERS) {
            held.add(key);
            heldCharacters += key instanceof String text ? text.length() : 0;
        }
    }

    synchronized boolean areIgnored() {
        return mode == Mode.IGNORE;
    }

    synchronized void hold() {
        mode = Mode.HOLD;
    }

    /**
     * Must return before the next {@link #hold}. It removes outside the lock, since the thread that reports deletes also
     * keeps other guards current.
     */
    void apply() {
        List<Object> due;
        synchronized (this) {
            mode = Mode.APPLY;
            due = held;
            held = new ArrayList<>();
            heldCharacters = 0;
        }
        due.forEach(remove);
    }
}
