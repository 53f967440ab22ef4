package io.github.bloomguard.filter;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A filter's 64-bit words: shared between threads, and moved to and from a stream through a small buffer. */
final class Words {
    static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    private static final int CHUNK = 8_192;

    /** Each array that {@link #read} fills is 2 to this power times as long as the one before. */
    private static final int GROWTH = 4;

    private Words() {}

    static long get(long[] words, int index) {
        return (long) WORD.getVolatile(words, index);
    }

    /** Refuses a size that no array can have. */
    static int count(long bytes, long capacity, double rate) {
        if (bytes > Filter.MAX_BYTES) {
            throw new IllegalArgumentException(
                    capacity + " keys at a rate of " + rate + " need more than the 16 GiB that a filter can hold");
        }
        return (int) (bytes / Long.BYTES);
    }

    /** Reads each word in one step, so the words may be in use. */
    static void write(long[] words, DataOutput out) throws IOException {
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
    static long[] read(DataInput in, long bytes) throws IOException {
        if (bytes < Long.BYTES || bytes > Filter.MAX_BYTES || bytes % Long.BYTES != 0) {
            throw FilterFile.damaged();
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
