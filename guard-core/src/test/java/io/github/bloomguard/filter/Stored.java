package io.github.bloomguard.filter;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Filter files in memory. */
final class Stored {
    private Stored() {}

    static byte[] bytesOf(Filter filter) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FilterFile.write(filter, "", out);
        return out.toByteArray();
    }

    static Filter read(byte[] file) throws IOException {
        return FilterFile.open(new ByteArrayInputStream(file)).read(Long.MAX_VALUE);
    }
}
