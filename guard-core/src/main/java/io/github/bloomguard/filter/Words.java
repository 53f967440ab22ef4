package io.github.bloomguard.filter;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Moves a filter's words to and from a stream through a small buffer. */
final class Words {
    private static final int CHUNK = 8_192;

    private Words() {}

    static void write(long[] words, DataOutput out) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(CHUNK * Long.BYTES);
        for (int done = 0, count; done < words.length; done += count) {
            count = Math.min(CHUNK, words.length - done);
            buffer.asLongBuffer().put(words, done, count);
            out.write(buffer.array(), 0, count * Long.BYTES);
        }
    }

    static void read(long[] words, DataInput in) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(CHUNK * Long.BYTES);
        for (int done = 0, count; done < words.length; done += count) {
            count = Math.min(CHUNK, words.length - done);
            in.readFully(buffer.array(), 0, count * Long.BYTES);
            buffer.asLongBuffer().get(words, done, count);
        }
    }
}
