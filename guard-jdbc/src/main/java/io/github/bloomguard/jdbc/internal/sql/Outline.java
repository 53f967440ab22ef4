package io.github.bloomguard.jdbc.internal.sql;

import static io.github.bloomguard.jdbc.internal.sql.NoLookup.require;

import io.github.bloomguard.jdbc.internal.sql.Lookup.Literal;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Parameter;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Value;
import io.github.bloomguard.jdbc.internal.sql.Token.Kind;
import io.github.bloomguard.shaded.jsqlparser.expression.LongValue;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement in the form that JSqlParser is given: the keywords and symbols of {@link Vocabulary}, and a numbered
 * placeholder for each name and value. So {@code select * from t where k = ?} becomes {@code select * from w3 where w5 =
 * 7}.
 *
 * <p>JSqlParser reads a dozen dialects at once. This way it meets no comment, quote or escape that it might split
 * otherwise than the database, and no keyword of another dialect. Reading a placeholder ticks it off, so one that
 * JSqlParser has put in a part of the tree that nobody reads is noticed, and the statement is refused.
 */
final class Outline {
    static final String VALUE = "<value>";

    private static final int MAX_NESTING = 40;
    private static final int MAX_PREFIXES = 4;
    private final Syntax syntax;
    private final Vocabulary vocabulary;
    private final List<Token> tokens;
    private final StringBuilder text = new StringBuilder();
    private final Map<Integer, Value> values = new HashMap<>();
    private final BitSet unread = new BitSet();
    private final StringBuilder escapes = new StringBuilder();
    private int parameters;
    private int nesting;
    private int prefixes;
    private String previous = "";
    private boolean afterIs;

    Outline(String sql, Syntax syntax) {
        this.syntax = syntax;
        this.vocabulary = syntax.vocabulary();
        this.tokens = withoutSemicolon(syntax.tokens(sql));
        require(key(0).equals("select") || key(0).equals("("));
        int index = 0;
        while (index < tokens.size()) {
            index += add(index);
        }
    }

    Syntax syntax() {
        return syntax;
    }

    String text() {
        return text.toString();
    }

    int size() {
        return tokens.size();
    }

    int parameters() {
        return parameters;
    }

    String escapes() {
        return escapes.toString();
    }

    boolean allRead() {
        return unread.isEmpty();
    }

    /** The name behind a placeholder, as the catalog spells it. */
    String name(String placeholder) {
        return syntax.name(read(placeholder));
    }

    /** The bare word behind a placeholder, in lower case. It is empty for a quoted name. */
    String word(String placeholder) {
        return read(placeholder).key();
    }

    /** The bare word behind a constant, such as {@code true}. */
    String word(LongValue placeholder) {
        return key((int) placeholder.getValue());
    }

    /** Null for a constant that is no key, such as a fraction or {@code current_date}. */
    @Nullable
    Value value(LongValue placeholder) {
        unread.clear((int) placeholder.getValue());
        return values.get((int) placeholder.getValue());
    }

    private Token read(String placeholder) {
        require(placeholder.matches("w[0-9]+"));
        int index = Integer.parseInt(placeholder.substring(1));
        unread.clear(index);
        return tokens.get(index);
    }

    private static List<Token> withoutSemicolon(List<Token> tokens) {
        require(!tokens.isEmpty());
        return tokens.get(tokens.size() - 1).key().equals(";") ? tokens.subList(0, tokens.size() - 1) : tokens;
    }

    /** Returns how many tokens it has used. */
    private int add(int index) {
        Token token = token(index);
        String key = token.key();
        // As in ?1, limit?, 0x1F and N'a', which the databases read as one token.
        require(!isAtom(token) || !isAtom(token(index + 1)) || !token.touches(token(index + 1)));
        if (previous.equals("escape")) {
            // JSqlParser wants a string here, and which one does not matter.
            require(token.kind() == Kind.STRING);
            addEscapes(token.unquoted());
            append("'!'", VALUE);
        } else if (token.kind() == Kind.WORD && !previous.equals(".") && !previous.equals("as")) {
            return addWord(index, key);
        } else if (token.kind() == Kind.WORD || token.kind() == Kind.QUOTED_NAME) {
            addName(index);
        } else if (token.kind() == Kind.STRING) {
            // What a backslash means depends on the session.
            addValue(index, token.text().contains("\\") ? null : new Literal(token.unquoted()));
        } else if (token.kind() == Kind.NUMBER) {
            addValue(index, integer(token.text()));
        } else if (key.equals("?")) {
            addValue(index, new Parameter(++parameters));
        } else {
            require(Vocabulary.SYMBOLS.contains(key));
            // A name has three parts at most. JSqlParser takes quadratic time over a long chain of them.
            require(!key.equals(".")
                    || (previous.isEmpty()
                            && !(key(index + 2).equals(".") && key(index + 4).equals("."))));
            addSyntax(key);
        }
        return 1;
    }

    private int addWord(int index, String word) {
        if (Vocabulary.LITERAL_TYPES.contains(word) && token(index + 1).kind() == Kind.STRING) {
            addValue(index, null);
            return word.equals("interval") && Vocabulary.INTERVAL_UNITS.contains(key(index + 2)) ? 3 : 2;
        }
        boolean constant =
                vocabulary.constants().contains(word) && !key(index + 1).equals("(");
        if ((constant && afterIs) || Vocabulary.isKeyword(previous, word, key(index + 1))) {
            addSyntax(word);
        } else if (constant) {
            addValue(index, null);
        } else {
            require(!vocabulary.refused().contains(word));
            addName(index);
        }
        return 1;
    }

    /** The limits keep JSqlParser's recursion shallow. */
    private void addSyntax(String key) {
        nesting += key.equals("(") || key.equals("case") ? 1 : key.equals(")") || key.equals("end") ? -1 : 0;
        require(nesting >= 0 && nesting <= MAX_NESTING);
        if (key.equals("like") || key.equals("ilike")) {
            addEscapes("\\");
        }
        append(key, key);
    }

    private void addEscapes(String characters) {
        if (escapes.indexOf(characters) < 0) {
            escapes.append(characters);
        }
    }

    private void addName(int index) {
        Token token = token(index);
        String name = token.kind() == Kind.WORD ? token.text() : token.unquoted();
        require(!name.isEmpty() && name.getBytes(StandardCharsets.UTF_8).length <= vocabulary.maxNameBytes());
        unread.set(index);
        append("w" + index, "");
    }

    private void addValue(int index, @Nullable Value value) {
        if (value != null) {
            values.put(index, value);
        }
        unread.set(index);
        append(Integer.toString(index), VALUE);
    }

    private void append(String written, String key) {
        prefixes = key.equals("not") || key.equals("-") || key.equals("+") ? prefixes + 1 : 0;
        require(prefixes <= MAX_PREFIXES);
        afterIs = key.equals("is") || (afterIs && key.equals("not"));
        previous = key;
        text.append(written).append(' ');
    }

    private static @Nullable Literal integer(String number) {
        try {
            return new Literal(Long.parseLong(number));
        } catch (NumberFormatException fractionOrTooGreat) {
            return null;
        }
    }

    private static boolean isAtom(Token token) {
        return switch (token.kind()) {
            case WORD, NUMBER, STRING -> true;
            default -> token.text().equals("?");
        };
    }

    private Token token(int index) {
        return index < tokens.size() ? tokens.get(index) : Token.END;
    }

    private String key(int index) {
        return token(index).key();
    }
}
