package io.github.bloomguard.benchmarks.filters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.github.bloomguard.benchmarks.filters.Contender.Subject;
import org.jspecify.annotations.Nullable;

/**
 * The one filter of this JVM and the keys that it has been given: longs from zero up, and Strings made from numbers.
 * Negative numbers give absent keys.
 */
final class Fill {
    private static @Nullable Fill current;

    final int capacity;
    private final Contender contender;
    private Subject subject;
    private long longs;
    private long strings;

    private Fill(Contender contender, int capacity) {
        this.contender = contender;
        this.capacity = capacity;
        this.subject = contender.factory.apply(capacity);
    }

    static synchronized Fill begin(Contender contender, int capacity) {
        current = new Fill(contender, capacity);
        return current;
    }

    static synchronized Fill current() {
        return requireNonNull(current, "Run these benchmarks by the command \"filters\"");
    }

    /** A key of 16 characters. */
    static String text(long number) {
        long mixed = number * 0x9E3779B97F4A7C15L;
        byte[] characters = new byte[16];
        for (int digit = 0; digit < characters.length; digit++) {
            characters[digit] = (byte) ('a' + ((mixed >>> (4 * digit)) & 15));
        }
        return new String(characters, ISO_8859_1);
    }

    synchronized Subject subject() {
        return subject;
    }

    synchronized long longs() {
        return longs;
    }

    /** Starts again with an empty filter if this one has no room for so many more keys. */
    synchronized void makeRoom(int keys) {
        if (longs + strings + keys > capacity) {
            subject = contender.factory.apply(capacity);
            longs = 0;
            strings = 0;
        }
    }

    /** Returns the first of so many new keys, which the caller adds. */
    synchronized long takeLongs(int count) {
        longs += count;
        return longs - count;
    }

    /** Returns so many new keys, which the caller adds. */
    synchronized String[] takeStrings(int count) {
        String[] keys = new String[count];
        for (int key = 0; key < count; key++) {
            keys[key] = text(strings++);
        }
        return keys;
    }

    /** Adds keys until there are so many Strings, and so many keys in all. */
    synchronized void topUp(int leastStrings, int keys) {
        while (strings < leastStrings) {
            subject.add(text(strings++));
        }
        while (longs + strings < keys) {
            subject.add(longs++);
        }
    }
}
