package io.github.bloomguard.jdbc.internal.sql;

import io.github.bloomguard.jdbc.internal.sql.Token.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Splits SQL text as MySQL and MariaDB do, in linear time, and notes whether a driver could split it differently. */
final class MySqlLexer implements Tokens {
    private static final List<String> OPERATORS = List.of("<=>", "<=", ">=", "<>", "!=", "||", "&&", ":=");

    /** These are built in only right before their parenthesis. Elsewhere they are names, even of a stored function. */
    private static final Set<String> SPACE_SENSITIVE = Functions.words("""
            adddate bit_and bit_or bit_xor cast count cume_dist curdate curtime date_add date_sub dense_rank extract
            first_value group_concat json_arrayagg json_objectagg lag lead lpad max mid min now nth_value ntile
            percent_rank position rank rpad session_user std stddev stddev_pop stddev_samp subdate substr substring sum
            sysdate system_user trim var_pop var_samp variance""");

    private final String sql;
    private final SqlMode mode;
    private final boolean braces;
    private int at;
    private int nameEnd = -1;
    private boolean portable = true;
    private boolean conditional;

    MySqlLexer(String sql, SqlMode mode) {
        this.sql = sql;
        this.mode = mode;
        this.braces = sql.indexOf('{') >= 0;
    }

    /** Whether both drivers find the same parameters in the text so far, and no comment changes what it means. */
    boolean portable() {
        return portable && !conditional;
    }

    /** Whether the text so far has a comment that some servers execute. Its content is given as tokens. */
    boolean conditional() {
        return conditional;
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
        } else if (kind == Kind.WORD || kind == Kind.QUOTED_NAME) {
            nameEnd = at;
        }
        Token token = new Token(kind, sql.substring(start, at), start);
        return kind == Kind.WORD && peek(0) != '(' && !mode.ignoresSpace() && SPACE_SENSITIVE.contains(token.key())
                ? new Token(Kind.QUOTED_NAME, '`' + token.text() + '`', start)
                : token;
    }

    private Kind read() {
        char c = sql.charAt(at);
        if (c == '`' || (c == '"' && mode.quotesNames())) {
            return quoted(c, Kind.QUOTED_NAME);
        } else if (c == '\'' || c == '"') {
            return quoted(c, Kind.STRING);
        } else if (isDigit(c) || (c == '.' && isDigit(peek(1)) && at != nameEnd)) {
            return number();
        } else if (isInWord(c)) {
            // Some versions of MySQL quote a string with dollars.
            portable &= c != '$';
            return word();
        }
        // MariaDB's driver takes any two dashes for a comment, and in some versions two slashes.
        portable &= !sql.startsWith("--", at) && !sql.startsWith("//", at);
        for (String operator : OPERATORS) {
            if (sql.startsWith(operator, at)) {
                at += operator.length();
                return Kind.SYMBOL;
            }
        }
        at++;
        return c == '\\' || c < ' ' ? Kind.INVALID : Kind.SYMBOL;
    }

    private Kind quoted(char quote, Kind kind) {
        boolean escapes = kind == Kind.STRING && mode.backslashEscapes();
        for (at++; at < sql.length(); at++) {
            char c = sql.charAt(at);
            // A driver may take it for an escape where the server does not.
            portable &= c != '\\' || escapes || (kind == Kind.STRING && peek(1) != quote);
            if ((c == '\\' && escapes) || (c == quote && peek(1) == quote)) {
                at++;
            } else if (c == quote) {
                at++;
                return kind;
            }
        }
        return Kind.INVALID;
    }

    private Kind word() {
        while (isInWord(peek(0))) {
            at++;
        }
        return Kind.WORD;
    }

    /** A name may begin with digits, so only a point or an exponent ends a number before a letter. */
    private Kind number() {
        boolean afterDot = at > 0 && at == nameEnd + 1 && sql.charAt(nameEnd) == '.';
        if (afterDot) {
            return word();
        }
        skipDigits();
        boolean whole = peek(0) != '.';
        if (!whole) {
            at++;
            skipDigits();
        }
        int sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(1 + sign))) {
            at += 1 + sign;
            skipDigits();
            return Kind.NUMBER;
        }
        return whole && isInWord(peek(0)) ? word() : Kind.NUMBER;
    }

    private void skipDigits() {
        while (isDigit(peek(0))) {
            at++;
        }
    }

    /** False if a comment is never closed. */
    private boolean skipSpace() {
        while (at < sql.length()) {
            char c = sql.charAt(at);
            if (" \t\n\r\f\013".indexOf(c) >= 0) {
                at++;
            } else if (c == '#' || (sql.startsWith("--", at) && (peek(2) <= ' ' || peek(2) == 127))) {
                skipLine();
            } else if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
                conditional = true;
                at = sql.indexOf('!', at) + 1;
                skipDigits();
            } else if (!sql.startsWith("/*", at)) {
                break;
            } else if (!skipBlockComment()) {
                return false;
            }
        }
        return true;
    }

    private void skipLine() {
        int end = sql.indexOf('\n', at);
        String comment = take(end < 0 ? sql.length() : end);
        // Connector/J ends it at a carriage return too.
        portable &= comment.stripTrailing().indexOf('\r') < 0;
    }

    private boolean skipBlockComment() {
        int end = sql.indexOf("*/", at + 2);
        if (end < 0) {
            return false;
        }
        String comment = take(end + 2);
        // MariaDB's driver lets one character belong to two of the marks around a comment.
        portable &= comment.charAt(2) != '/' && peek(0) != '*' && peek(0) != '/';
        if (comment.charAt(2) == '+') {
            // Connector/J reads a hint as it reads the statement, and SET_VAR changes a setting for it.
            portable &= !holdsAny(comment, "?'\"`#-\\")
                    && comment.indexOf("/*", 2) < 0
                    && !comment.toLowerCase(Locale.ROOT).contains("set_var");
        }
        return true;
    }

    /** A driver that looks for JDBC's escapes may not know every kind of comment. */
    private String take(int commentEnd) {
        String comment = sql.substring(at, commentEnd);
        portable &= !braces || !holdsAny(comment, "{}'\"`");
        at = commentEnd;
        return comment;
    }

    private static boolean holdsAny(String text, String characters) {
        return characters.chars().anyMatch(each -> text.indexOf(each) >= 0);
    }

    private static boolean isInWord(char c) {
        return c > 127 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : ' ';
    }
}
