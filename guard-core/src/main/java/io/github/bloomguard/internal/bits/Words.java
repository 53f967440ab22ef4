package io.github.bloomguard.internal.bits;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Reads and writes the array of 64-bit words that holds a filter: atomically between threads, and to and from a stream.
 */
public final class Words {
    public static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    private static final int CHUNK = 8_192;

    /** Each array that {@link #read} fills is 2 to this power times as long as the one before. */
    private static final int GROWTH = 4;

    private Words() {}

    public static long get(long[] words, int index) {
        return (long) WORD.getVolatile(words, index);
    }

    /** Refuses a size that no array can have. */
    public static int count(long bytes, long capacity, double rate) {
        if (bytes > FilterLimits.MAX_BYTES) {
            throw new IllegalArgumentException(
                    capacity + " keys at a rate of " + rate + " need more than the 16 GiB that a filter can hold");
        }
        return (int) (bytes / Long.BYTES);
    }

    /** Reads each word in one step, so the words may be in use. */
    public static void write(long[] words, DataOutput out) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(Math.min(CHUNK, words.length) * Long.BYTES);
        for (int done = 0, count; done < words.length; done += count) {
            count = Math.min(CHUNK, words.length - done);
            for (int index = 0; index < count; index++) {
                buffer.putLong(index * Long.BYTES, get(words, done + index));
            }
            out.write(buffer.array(), 0, count * Long.BYTES);
        }
    }

    /**
     * A header can claim any size, so memory is taken only as the words arrive: no array is more than 16 times as large
     * as what has been read. That costs a true file a sixteenth more memory for a moment.
     */
    public static long[] read(DataInput in, long bytes) throws IOException {
        if (bytes < Long.BYTES || bytes > FilterLimits.MAX_BYTES || bytes % Long.BYTES != 0) {
            throw FilterLimits.damagedFile();
        }
        int length = (int) (bytes / Long.BYTES);
        int shift = 0;
        while (length >> shift > CHUNK) {
            shift += GROWTH;
        }
        ByteBuffer buffer = ByteBuffer.allocate(Math.min(CHUNK, length) * Long.BYTES);
        long[] words = {};
        for (int done = 0; shift >= 0; shift -= GROWTH) {
            words = Arrays.copyOf(words, length >> shift);
            for (int count; done < words.length; done += count) {
                count = Math.min(CHUNK, words.length - done);
                in.readFully(buffer.array(), 0, count * Long.BYTES);
                buffer.asLongBuffer().get(words, done, count);
            }
        }
        return words;
    }
}
