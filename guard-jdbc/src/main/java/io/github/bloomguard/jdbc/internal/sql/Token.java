package io.github.bloomguard.jdbc.internal.sql;

/**
 * One unit of SQL text.
 *
 * @param text as written, with its quotes
 * @param start where it begins in the statement
 */
record Token(Kind kind, String text, int start) {
    /** The start of a token that is not in the text. */
    static final int NOWHERE = -1;

    static final Token END = new Token(Kind.END, "", NOWHERE);

    enum Kind {
        /** A keyword or a bare name. */
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        /** Something that the database refuses, such as a quote that is never closed. Nothing follows it. */
        INVALID,
        END
    }

    private int end() {
        return start + text.length();
    }

    /** Whether the next token follows with no space between. */
    boolean touches(Token next) {
        return start != NOWHERE && end() == next.start;
    }

    /** A word in lower case, or a symbol. For any other token it is empty. */
    String key() {
        if (kind != Kind.WORD) {
            return kind == Kind.SYMBOL ? text : "";
        }
        return lowerCase(text);
    }

    /** Folds ASCII alone, where {@code toLowerCase} would turn the Kelvin sign into a "k". */
    static String lowerCase(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = (char) (letters[i] - 'A' + 'a');
            }
        }
        return new String(letters);
    }

    /** What a quoted name or a plain string holds. */
    String unquoted() {
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }
}
