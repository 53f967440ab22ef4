package io.github.bloomguard.jdbc.internal.postgres;

import java.util.List;
import java.util.stream.Collectors;

/** Literals for statements that cannot take parameters, or must not be prepared behind PgBouncer. */
final class Literals {
    private Literals() {}

    /** Means the same whatever {@code standard_conforming_strings} is. */
    static String literal(String text) {
        String quoted = '\'' + text.replace("'", "''") + '\'';
        return text.contains("\\") ? 'E' + quoted.replace("\\", "\\\\") : quoted;
    }

    static String array(List<String> texts) {
        return texts.stream().map(Literals::literal).collect(Collectors.joining(", ", "ARRAY[", "]"));
    }
}
