package io.github.bloomguard.jdbc.internal.sql;

import io.github.bloomguard.jdbc.internal.sql.Token.Kind;
import java.util.Set;

/** Splits SQL text as PostgreSQL or H2 does, in linear time, and notes whether the other could split it differently. */
final class Lexer implements Tokens {
    private static final Set<String> PAIRS = Set.of("<=", ">=", "<>", "!=", "||", "::");

    enum Rules {
        POSTGRES,
        /** With {@code standard_conforming_strings} off, a backslash escapes in every string. */
        POSTGRES_BACKSLASHES,
        H2,
        /** In its SQL Server mode, brackets quote a name. */
        H2_BRACKETS
    }

    private final String sql;
    private final Rules rules;
    private final boolean h2;
    private int at;
    private boolean portable = true;
    private boolean backslashes;
    private boolean afterEscapeString;

    Lexer(String sql, Rules rules) {
        this.sql = sql;
        this.rules = rules;
        this.h2 = rules == Rules.H2 || rules == Rules.H2_BRACKETS;
    }

    /** Whether all databases and their drivers split the text so far in the same way, backslashes apart. */
    boolean portable() {
        return portable;
    }

    /** Whether a string so far has held a backslash. */
    boolean backslashes() {
        return backslashes;
    }

    @Override
    public Token next() {
        if (!skipSpace()) {
            at = sql.length();
            return new Token(Kind.INVALID, "", at);
        }
        if (at == sql.length()) {
            return Token.END;
        }
        int start = at;
        Kind kind = read();
        if (kind == Kind.INVALID) {
            at = sql.length();
        }
        afterEscapeString &= kind == Kind.STRING;
        return new Token(kind, sql.substring(start, at), start);
    }

    private Kind read() {
        int c = sql.codePointAt(at);
        if ((c == 'e' || c == 'E') && peek(1) == '\'' && !h2) {
            portable = false;
            afterEscapeString = true;
            at++;
            c = '\'';
        }
        portable &= c != '$' && c != '`' && c != '[' && !sql.startsWith("//", at);
        if (c == '\'') {
            // A string on the next line continues an escape string, and keeps its escapes.
            return quoted('\'', afterEscapeString || rules == Rules.POSTGRES_BACKSLASHES, Kind.STRING);
        } else if (c == '"' || (c == '`' && h2)) {
            return quoted((char) c, false, Kind.QUOTED_NAME);
        } else if (c == '[' && rules == Rules.H2_BRACKETS) {
            return through("]", at + 1, Kind.QUOTED_NAME);
        } else if (c == '$') {
            return dollar();
        } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
            return number();
        } else if (startsWord(c)) {
            while (at < sql.length() && continuesWord(sql.codePointAt(at))) {
                portable &= sql.charAt(at) < 127;
                at += Character.charCount(sql.codePointAt(at));
            }
            return Kind.WORD;
        }
        portable &= c > ' ' && c < 127;
        at += at + 2 <= sql.length() && PAIRS.contains(sql.substring(at, at + 2)) ? 2 : 1;
        return c == '\\' ? Kind.INVALID : Kind.SYMBOL;
    }

    private Kind quoted(char quote, boolean escapes, Kind kind) {
        for (at++; at < sql.length(); at++) {
            char c = sql.charAt(at);
            backslashes |= c == '\\' && kind == Kind.STRING;
            if ((c == '\\' && escapes) || (c == quote && peek(1) == quote)) {
                at++;
            } else if (c == quote) {
                at++;
                return kind;
            }
        }
        return Kind.INVALID;
    }

    private Kind dollar() {
        int start = at++;
        if (isDigit(peek(0))) {
            return Kind.SYMBOL;
        }
        while (!h2 && peek(0) != '$' && continuesWord(peek(0))) {
            at++;
        }
        return peek(0) == '$' ? through(sql.substring(start, at + 1), at + 1, Kind.STRING) : Kind.SYMBOL;
    }

    private Kind through(String closing, int from, Kind kind) {
        int found = sql.indexOf(closing, from);
        at = found + closing.length();
        return found < 0 ? Kind.INVALID : kind;
    }

    private Kind number() {
        while (isDigit(peek(0)) || peek(0) == '.') {
            at++;
        }
        int sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(1 + sign))) {
            at += 1 + sign;
            while (isDigit(peek(0))) {
                at++;
            }
        }
        return Kind.NUMBER;
    }

    /** False if a comment is never closed. */
    private boolean skipSpace() {
        while (at < sql.length()) {
            char c = sql.charAt(at);
            if (" \t\n\r\f".indexOf(c) >= 0) {
                at++;
            } else if (c < ' ' || (h2 && Character.isSpaceChar(c))) {
                portable = false;
                at++;
            } else if (sql.startsWith("--", at) || (h2 && sql.startsWith("//", at))) {
                while (at < sql.length() && peek(0) != '\n' && peek(0) != '\r') {
                    at++;
                }
                // When H2's driver looks for escapes, it ends the comment only at a line feed.
                portable &= peek(0) != '\r' || peek(1) == '\n';
            } else if (!sql.startsWith("/*", at)) {
                break;
            } else if (!skipBlockComment()) {
                return false;
            }
        }
        return true;
    }

    private boolean skipBlockComment() {
        // PostgreSQL's driver takes a slash right after the opening for the comment's end, and its server does not.
        portable &= peek(2) != '/';
        int depth = 0;
        while (at < sql.length()) {
            if (sql.startsWith("/*", at)) {
                portable &= depth == 0;
                depth++;
                at += 2;
            } else if (sql.startsWith("*/", at)) {
                at += 2;
                if (--depth == 0) {
                    return true;
                }
            } else {
                at++;
            }
        }
        return false;
    }

    private boolean startsWord(int c) {
        return h2 ? Character.isJavaIdentifierStart(c) : c > 127 || c == '_' || Character.isLetter(c);
    }

    private boolean continuesWord(int c) {
        return h2 ? Character.isJavaIdentifierPart(c) : startsWord(c) || isDigit(c) || c == '$';
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : ' ';
    }
}
