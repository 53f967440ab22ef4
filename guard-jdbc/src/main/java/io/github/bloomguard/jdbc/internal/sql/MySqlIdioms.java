package io.github.bloomguard.jdbc.internal.sql;

import static io.github.bloomguard.jdbc.internal.sql.NoLookup.require;

import io.github.bloomguard.jdbc.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Replaces the idioms of MySQL and MariaDB with tokens that {@link Outline} knows, and of which the same can be proved.
 * The result is only parsed, and never sent.
 */
final class MySqlIdioms {
    /** These choose how a query runs, and not what it gives. */
    private static final Set<String> OPTIONS = Functions.words(
            "sql_no_cache sql_buffer_result sql_small_result sql_big_result high_priority straight_join");

    private static final Set<String> HINTS = Functions.words("use force ignore");
    private static final Set<String> UNITS =
            Functions.words("microsecond second minute hour day week month quarter year");
    private static final Set<String> STRING_PREFIXES = Functions.words("b x n");

    /** A fraction is a constant that is never taken for a key. */
    private static final String NO_KEY = "0.5";

    private final List<Token> tokens;
    private final SqlMode mode;
    private final List<Token> plain = new ArrayList<>();

    private MySqlIdioms(List<Token> tokens, SqlMode mode) {
        this.tokens = tokens;
        this.mode = mode;
    }

    static List<Token> replace(List<Token> tokens, SqlMode mode) {
        MySqlIdioms idioms = new MySqlIdioms(tokens, mode);
        int index = 0;
        while (index < tokens.size()) {
            index += idioms.add(index);
        }
        return idioms.plain;
    }

    /** Returns how many tokens it has used. */
    private int add(int index) {
        Token token = token(index);
        String key = token.key();
        String before = plain.isEmpty() ? "" : plain.get(plain.size() - 1).key();
        if (before.equals(".")) {
            plain.add(token);
        } else if (before.equals("as") && token.kind() == Kind.STRING) {
            plain.add(new Token(Kind.QUOTED_NAME, token.text(), token.start()));
        } else if (OPTIONS.contains(key) && (before.equals("select") || before.equals("distinct"))) {
            return 1;
        } else if (key.equals("from") && key(index + 1).equals("dual")) {
            return 2;
        } else if (HINTS.contains(key)
                && (key(index + 1).equals("index") || key(index + 1).equals("key"))) {
            return indexHintLength(index);
        } else {
            int constant = constantLength(index);
            plain.add(constant > 0 ? standIn(Kind.NUMBER, NO_KEY) : synonym(token));
            return Math.max(constant, 1);
        }
        return 1;
    }

    private Token synonym(Token token) {
        return switch (token.key()) {
            case "&&" -> standIn(Kind.WORD, "and");
            case "||" -> mode.pipesConcatenate() ? token : standIn(Kind.WORD, "or");
            // These are names here, as in "from t full join u".
            case "full", "ilike" -> new Token(Kind.QUOTED_NAME, '`' + token.text() + '`', token.start());
            case "straight_join" -> standIn(Kind.WORD, "join");
            // A value that the server turns into NULL finds rows here, so it is a comparison that fixes no key.
            case "<=>" -> standIn(Kind.SYMBOL, "<=");
            default -> token;
        };
    }

    /** As in {@code 0x1F}, {@code b'0'}, {@code _latin1'a'} and {@code interval 1 day}. It is 0 for anything else. */
    private int constantLength(int index) {
        Token token = token(index);
        Token next = token(index + 1);
        String key = token.key();
        if (token.kind() != Kind.WORD) {
            return 0;
        } else if (key.startsWith("0") && token.text().matches("0x\\p{XDigit}+|0b[01]+")) {
            return 1;
        } else if (key.equals("interval")) {
            return (next.kind() == Kind.NUMBER || next.kind() == Kind.STRING) && UNITS.contains(key(index + 2)) ? 3 : 0;
        }
        boolean prefix = STRING_PREFIXES.contains(key) || key.startsWith("_");
        return prefix && next.kind() == Kind.STRING && token.touches(next) ? 2 : 0;
    }

    /** As in {@code force index for order by (a, primary)}, which holds nothing but words, names and commas. */
    private int indexHintLength(int start) {
        int end = start;
        while (!key(end).equals(")")) {
            Kind kind = token(end).kind();
            require(kind == Kind.WORD || kind == Kind.QUOTED_NAME || key(end).equals("(") || key(end).equals(","));
            end++;
        }
        return end + 1 - start;
    }

    /** It stands nowhere in the text, so it touches no neighbour. */
    private static Token standIn(Kind kind, String text) {
        return new Token(kind, text, Token.NOWHERE);
    }

    private Token token(int index) {
        return index < tokens.size() ? tokens.get(index) : Token.END;
    }

    private String key(int index) {
        return token(index).key();
    }
}
