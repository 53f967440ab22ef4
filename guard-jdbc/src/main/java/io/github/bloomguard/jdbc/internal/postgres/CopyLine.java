package io.github.bloomguard.jdbc.internal.postgres;

import org.jspecify.annotations.Nullable;

/** A line of COPY's text format, in which the journal holds a composite key. */
final class CopyLine {
    private CopyLine() {}

    static @Nullable String[] fields(String line, int width) {
        @Nullable String[] fields = new String[width];
        int start = 0;
        for (int field = 0; field < width; field++) {
            int end = field == width - 1 ? line.length() : line.indexOf('\t', start);
            fields[field] = unescape(line.substring(start, end));
            start = end + 1;
        }
        return fields;
    }

    private static @Nullable String unescape(String field) {
        if (field.indexOf('\\') < 0) {
            return field;
        }
        if (field.equals("\\N")) {
            return null;
        }
        StringBuilder text = new StringBuilder(field.length());
        int next = 0;
        while (next < field.length()) {
            char c = field.charAt(next++);
            if (c == '\\') {
                c = field.charAt(next++);
                int control = "bfnrtv".indexOf(c);
                c = control < 0 ? c : "\b\f\n\r\t\13".charAt(control);
            }
            text.append(c);
        }
        return text.toString();
    }
}
