package io.github.bloomguard.jdbc.internal.postgres;

import static java.util.stream.Collectors.joining;

import io.github.bloomguard.spi.KeySource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the server makes one text of the keys in a range, and how that is read. */
final class ChunkFormat {

    /*
     * All fields of all rows are joined by one separator. The quick form escapes nothing and leaves long keys out, so the
     * server's memory is bounded by the size of the range. It says what it has left out, and a separator within a key
     * shows in the count of fields. In both cases the range is read again in the careful form.
     */

    private static final char SEPARATOR = '\37';
    private static final String ESCAPE = "\33";
    private static final int SHORT_BYTES = 1_000;

    /**
     * The keys of one range.
     *
     * @param bytes of the text
     * @param longBytes roughly, of the keys that the quick form has left out
     * @param text null if it has no key, or is too long to send
     */
    record Chunk(
            boolean careful,
            boolean unchanged,
            long extent,
            long rows,
            long bytes,
            long longBytes,
            @Nullable String text) {}

    private final int parts;
    private final int fields;
    private final String names;
    private final String quickForm;
    private final String carefulForm;

    ChunkFormat(List<ScannedColumn> key, boolean counted) {
        parts = key.size();
        fields = parts + (counted ? 1 : 0);
        names = IntStream.range(0, fields).mapToObj(field -> "k" + field).collect(joining(", "));
        List<String> plain = new ArrayList<>();
        List<String> escaped = new ArrayList<>();
        List<String> sizes = new ArrayList<>();
        for (int part = 0; part < parts; part++) {
            ScannedColumn column = key.get(part);
            plain.add(column.text("k" + part));
            escaped.add("replace(replace(" + column.textWithinLimit("k" + part)
                    + " COLLATE \"C\", chr(27), chr(27) || 'e'), chr(31), chr(27) || 's')");
            String bytes = column.bytes("k" + part);
            if (bytes != null) {
                sizes.add(bytes);
            }
        }
        if (counted) {
            plain.add("k" + parts + "::text");
            escaped.add("k" + parts + "::text");
        }
        String size = String.join("::bigint + ", sizes);
        quickForm = sizes.isEmpty()
                ? "0, " + joined(plain)
                : "sum(least(%1$s, %2$s)) FILTER (WHERE %1$s > %3$s), %4$s FILTER (WHERE %1$s <= %3$s)"
                        .formatted(size, parts * KeySource.MAX_STORED_BYTES, SHORT_BYTES, joined(plain));
        carefulForm = "0, " + joined(escaped);
    }

    private static String joined(List<String> fields) {
        return "string_agg(" + String.join(" COLLATE \"C\" || chr(31) || ", fields) + ", chr(31))";
    }

    /** A query for {@link ScanTransaction#run}. */
    String query(Ranges.Range range, boolean careful, long maxBytes) {
        return "WITH chunk (" + names + ") AS (" + range.rows() + ") SELECT ARRAY[((" + range.unchanged()
                + ") IS TRUE)::int, coalesce(" + range.extent()
                + ", 0), n, coalesce(octet_length(keys), 0), coalesce(long, 0)]::bigint[],"
                + " CASE WHEN long IS NULL OR long = 0 THEN CASE WHEN octet_length(keys) <= " + maxBytes
                + " THEN keys END END, " + range.mark() + " FROM (SELECT count(*), "
                + (careful ? carefulForm : quickForm) + " FROM chunk) whole (n, long, keys)";
    }

    Chunk chunkOf(ScanTransaction.Reply reply, boolean careful) {
        List<Long> figures = reply.figures();
        return new Chunk(
                careful,
                figures.get(0) == 1,
                figures.get(1),
                figures.get(2),
                figures.get(3),
                figures.get(4),
                reply.content());
    }

    /** Tells whether a chunk that was not too long to send gives all its keys as they are. */
    boolean isWhole(Chunk chunk) {
        String text = chunk.text();
        if (chunk.careful() || text == null) {
            return chunk.longBytes() == 0;
        }
        long found = 1;
        for (int at = text.indexOf(SEPARATOR); at >= 0; at = text.indexOf(SEPARATOR, at + 1)) {
            found++;
        }
        return found == chunk.rows() * fields;
    }

    /** Gives the parts of each row's key, in an array that is used again. */
    void forEachRow(Chunk chunk, Consumer<@Nullable String[]> rows) {
        String text = chunk.text();
        @Nullable String[] key = new String[parts];
        int start = 0;
        while (text != null && start <= text.length()) {
            long count = 1;
            for (int field = 0; field < fields; field++) {
                int separator = text.indexOf(SEPARATOR, start);
                int end = separator < 0 ? text.length() : separator;
                String value = text.substring(start, end);
                if (field == parts) {
                    count = Long.parseLong(value);
                } else {
                    key[field] = chunk.careful() ? unescape(value) : value;
                }
                start = end + 1;
            }
            for (long row = 0; row < count; row++) {
                rows.accept(key);
            }
        }
    }

    private static String unescape(String field) {
        return field.replace(ESCAPE + 's', String.valueOf(SEPARATOR)).replace(ESCAPE + 'e', ESCAPE);
    }
}
