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
     * All fields of all rows are joined by one separator. The quick form escapes nothing, and has a run of separators in
     * place of a long value, so the server's memory is bounded by the size of the range. Separators beyond the count of
     * fields mean that the range must be read again in the careful form, and tell how large that may be.
     */

    private static final char SEPARATOR = '\37';
    private static final String ESCAPE = "\33";
    private static final int SHORT_BYTES = 1_000;
    private static final int BYTES_A_SEPARATOR = KeySource.MAX_STORED_BYTES / SHORT_BYTES;

    /**
     * The keys of one range.
     *
     * @param bytes of the text
     * @param text null if it has no key, or is too long to send
     */
    record Chunk(
            boolean careful,
            boolean unchanged,
            long extent,
            long rows,
            long bytes,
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
        for (int part = 0; part < parts; part++) {
            ScannedColumn column = key.get(part);
            plain.add(quick(column, "k" + part));
            escaped.add("replace(replace(" + column.textWithinLimit("k" + part)
                    + " COLLATE \"C\", chr(27), chr(27) || 'e'), chr(31), chr(27) || 's')");
        }
        if (counted) {
            plain.add("k" + parts + "::text");
            escaped.add("k" + parts + "::text");
        }
        quickForm = joined(plain);
        carefulForm = joined(escaped);
    }

    private static String quick(ScannedColumn column, String value) {
        String bytes = column.bytes(value);
        return bytes == null
                ? column.text(value)
                : "CASE WHEN %1$s <= %2$s THEN %3$s ELSE repeat(chr(31), least(%1$s, %4$s)::int / %5$s) END"
                        .formatted(
                                bytes, SHORT_BYTES, column.text(value), KeySource.MAX_STORED_BYTES, BYTES_A_SEPARATOR);
    }

    private static String joined(List<String> fields) {
        return "string_agg(" + String.join(" COLLATE \"C\" || chr(31) || ", fields) + ", chr(31))";
    }

    /** A query for {@link ScanTransaction#run}. */
    String query(Ranges.Range range, boolean careful, long maxBytes) {
        return """
                WITH chunk (%s) AS (%s)
                SELECT ARRAY[((%s) IS TRUE)::int, coalesce(%s, 0), n, coalesce(octet_length(keys), 0)]::bigint[],
                       CASE WHEN octet_length(keys) <= %s THEN keys END, %s
                FROM (SELECT count(*), %s FROM chunk) whole (n, keys)""".formatted(
                        names,
                        range.rows(),
                        range.unchanged(),
                        range.extent(),
                        maxBytes,
                        range.mark(),
                        careful ? carefulForm : quickForm);
    }

    Chunk chunkOf(ScanTransaction.Reply reply, boolean careful) {
        List<Long> figures = reply.figures();
        return new Chunk(careful, figures.get(0) == 1, figures.get(1), figures.get(2), figures.get(3), reply.content());
    }

    /** Returns about how many more bytes the careful form has, or 0 if this text gives all keys as they are. */
    long missingBytes(Chunk chunk) {
        String text = chunk.text();
        if (chunk.careful() || text == null) {
            return 0;
        }
        long found = 1;
        for (int at = text.indexOf(SEPARATOR); at >= 0; at = text.indexOf(SEPARATOR, at + 1)) {
            found++;
        }
        return (found - chunk.rows() * fields) * BYTES_A_SEPARATOR;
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
