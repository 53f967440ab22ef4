package io.github.bloomguard.jdbc.internal.sql;

import static io.github.bloomguard.jdbc.internal.sql.SessionEffect.CATALOG;
import static io.github.bloomguard.jdbc.internal.sql.SessionEffect.CONNECTION;
import static io.github.bloomguard.jdbc.internal.sql.SessionEffect.NONE;
import static io.github.bloomguard.jdbc.internal.sql.SessionEffect.SESSION;

import io.github.bloomguard.jdbc.internal.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;

/** Finds the effect of a text from the first words of its statements and the names before its parentheses. */
final class EffectScan {
    private static final Set<String> DDL = Functions.words("alter drop revoke rename");

    /** Stands for a keyword in a place where it is only a name, as after a dot. */
    private static final String NAME = "<name>";

    /** What is known of a statement, or of the inside of one pair of parentheses. */
    private static final class Level {
        boolean setConfig;
        boolean distinctOn;
        boolean namesQueries;
        boolean selects;
    }

    private final Vocabulary vocabulary;
    private final Functions functions;
    private final Deque<Level> outer = new ArrayDeque<>();
    private Level level = new Level();
    private SessionEffect effect = NONE;
    /** The effect of the statements that have ended. */
    private SessionEffect ended = NONE;

    private boolean invalid;
    private String verb = "";
    private boolean updates;
    private Token last = Token.END;
    private String previous = "";
    private String beforePrevious = "";
    /** What stands before the latest name, which may have several parts. */
    private String beforeName = "";
    /** The part of that name before its last dot. */
    private String qualifier = "";

    EffectScan(Tokens lexer, Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        this.functions = vocabulary.functions();
        for (Token token = lexer.next(); token.kind() != Kind.END; token = lexer.next()) {
            invalid |= token.kind() == Kind.INVALID;
            String key = token.key();
            // The drivers take the braces of an escape out of the text.
            if (!invalid && !key.equals("{") && !key.equals("}")) {
                accept(token, key);
            }
        }
        if (!invalid) {
            endStatement();
        }
    }

    /** The effect of the statements before the one that cannot be split, or of all. */
    SessionEffect ofEndedStatements() {
        return ended;
    }

    SessionEffect ofAllRead() {
        return effect;
    }

    boolean isInvalid() {
        return invalid;
    }

    private void accept(Token token, String key) {
        boolean name = isName(token);
        if (key.equals(";")) {
            endStatement();
        } else if (verb.isEmpty()) {
            begin(key);
        } else if (verb.equals("set") && previous.equals("set") && beforePrevious.isEmpty()) {
            // On H2, SET TRANSACTION lasts for the session.
            raise(key.equals("local") && vocabulary.setsLocally() ? CONNECTION : SESSION);
            verb = NAME;
        } else if (verb.equals("create") && previous.equals("or") && key.equals("replace")) {
            raise(CATALOG);
        }
        String seen = key.isEmpty() || (name && previous.equals(".")) ? NAME : key;
        if (name) {
            qualifier = previous.equals(".") ? beforePrevious : "";
            // In "into t key (id)" and "into t value (1)", the word after the table is no function either.
            boolean afterTable =
                    beforeName.equals("into") && isName(last) && (seen.equals("key") || seen.equals("value"));
            beforeName = previous.equals(".") || afterTable ? beforeName : previous;
            word(token, key, seen);
        } else if (key.equals("(")) {
            open();
        } else if (key.equals(")")) {
            seen = level.distinctOn ? "," : seen;
            close();
        }
        last = token;
        beforePrevious = previous;
        previous = key.equals(";") ? "" : seen;
    }

    private void begin(String key) {
        // A call's escape may begin with "? =".
        if (key.equals("(") || key.equals("?") || key.equals("=")) {
            return;
        }
        verb = key.isEmpty() ? NAME : key;
        previous = "";
        if (DDL.contains(key)) {
            raise(CATALOG);
        } else if (vocabulary.transactionVerbs().contains(key)) {
            raise(CONNECTION);
        } else if (!vocabulary.rowVerbs().contains(key) && !key.equals("set")) {
            raise(SESSION);
        }
    }

    private void word(Token token, String key, String seen) {
        if (seen.equals("with")) {
            level.namesQueries = previous.isEmpty() || previous.equals("(");
        } else if (vocabulary.rowVerbs().contains(seen)) {
            level.namesQueries = false;
            level.selects |= seen.equals("select");
            updates |= seen.equals("update");
        } else if (seen.equals("into")) {
            raise(!level.selects && vocabulary.beforeInto().contains(previous) ? NONE : SESSION);
        }
        // An update of pg_settings is a SET, and a Unicode escape can spell any name.
        boolean quoted = token.kind() == Kind.QUOTED_NAME;
        if ((updates && spelling(token).equals("pg_settings"))
                || key.equals("uescape")
                || (quoted && previous.equals("&") && beforePrevious.equals("u"))) {
            raise(SESSION);
        }
    }

    private void open() {
        Level inner = new Level();
        inner.distinctOn = previous.equals("on") && beforePrevious.equals("distinct");
        if (isName(last) && !isNoCall()) {
            boolean builtIn = qualifier.isEmpty() ? !previous.equals(NAME) : qualifier.equals("pg_catalog");
            inner.setConfig = builtIn && vocabulary.setsLocally() && last.key().equals("set_config");
            raise(inner.setConfig ? CONNECTION : builtIn && functions.leavesSessionAlone(last.key()) ? NONE : SESSION);
        }
        outer.push(level);
        level = inner;
    }

    /** Whether the name before a parenthesis is a keyword, a type, or a table or alias with a list of columns. */
    private boolean isNoCall() {
        return switch (beforeName) {
            case "into", "insert", "replace", "as", "::", ")" -> true;
            case "with", "recursive", "," ->
                level.namesQueries || functions.keywords().contains(previous);
            default ->
                functions.keywords().contains(previous) || functions.phrases().contains(beforeName + " " + previous);
        };
    }

    private void close() {
        if (level.setConfig && !(previous.equals("true") && beforePrevious.equals(","))) {
            raise(SESSION);
        }
        level = outer.isEmpty() ? new Level() : outer.pop();
    }

    private void endStatement() {
        raise(verb.equals("set") ? SESSION : NONE);
        ended = effect;
        verb = "";
        updates = false;
        if (outer.isEmpty()) {
            level = new Level();
        }
    }

    private static boolean isName(Token token) {
        return token.kind() == Kind.WORD || token.kind() == Kind.QUOTED_NAME;
    }

    private static String spelling(Token name) {
        return name.kind() == Kind.WORD ? name.key() : name.unquoted().toLowerCase(Locale.ROOT);
    }

    private void raise(SessionEffect other) {
        effect = effect.orGreater(other);
    }
}
