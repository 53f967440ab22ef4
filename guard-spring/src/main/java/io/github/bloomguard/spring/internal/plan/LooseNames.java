package io.github.bloomguard.spring.internal.plan;

import java.util.Locale;

/** Compares a framework's names with the catalog's, erring towards a match. */
public final class LooseNames {
    private LooseNames() {}

    public static String bare(String name) {
        return name.replace("\"", "").replace("`", "").toLowerCase(Locale.ROOT);
    }

    public static boolean mayName(String written, String table) {
        return ("." + bare(written)).endsWith("." + bare(table));
    }

    /** Whether a statement has this name as a word. */
    public static boolean mentions(String sql, String name) {
        String text = bare(sql);
        String word = bare(name);
        for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
            if (!isWordAt(text, at - 1) && !isWordAt(text, at + word.length())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isWordAt(String text, int index) {
        return index >= 0 && index < text.length() && Character.isJavaIdentifierPart(text.charAt(index));
    }
}
