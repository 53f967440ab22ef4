package io.github.bloomguard.jdbc.internal.sql;

import static io.github.bloomguard.jdbc.internal.sql.NoLookup.require;

import io.github.bloomguard.jdbc.internal.sql.Token.Kind;
import java.util.List;
import java.util.regex.Pattern;

/** The SQL of MySQL or MariaDB in one {@code sql_mode}, as either driver sends it. */
public final class MySqlSyntax extends Syntax {
    /** Before a parenthesis, {@code replace} is the function. */
    private static final Pattern WRITING_WORD =
            Pattern.compile("\\b(insert|update|delete|replace(?!\\s*\\())\\b", Pattern.CASE_INSENSITIVE);

    private static final Pattern LOOKING_BACK = Pattern.compile(
            "\\b(found_rows|row_count)`?\\s*\\(|@@(\\w+\\.)?(warning|error)_count|\\bshow\\s+(count|warnings|errors)\\b"
                    + "|\\bget\\s+(current\\s+)?diagnostics\\b",
            Pattern.CASE_INSENSITIVE);

    private final SqlMode mode;
    private final boolean foldsTables;

    /**
     * Describes one session.
     *
     * @param foldsTables whether {@code lower_case_table_names} is other than 0
     */
    public MySqlSyntax(boolean isMariaDb, SqlMode mode, boolean foldsTables) {
        super(isMariaDb ? MySqlWords.MARIADB : MySqlWords.MYSQL);
        this.mode = mode;
        this.foldsTables = foldsTables;
    }

    @Override
    public SessionEffect effectOf(String sql) {
        MySqlLexer lexer = new MySqlLexer(sql, mode);
        EffectScan scan = new EffectScan(lexer, vocabulary());
        return scan.isInvalid() || lexer.conditional()
                ? scan.ofAllRead().orGreater(SessionEffect.SESSION)
                : scan.ofAllRead();
    }

    @Override
    public boolean mayWrite(String sql) {
        return WRITING_WORD.matcher(sql).find();
    }

    @Override
    public boolean looksBack(String sql) {
        return LOOKING_BACK.matcher(sql).find();
    }

    @Override
    public boolean hasArrays() {
        return false;
    }

    @Override
    public boolean isSameTable(String name, String stored) {
        return name.equals(folded(stored));
    }

    /** The servers fold other letters too, by tables of their own. A name that needs those is not recognised. */
    @Override
    public boolean isSameColumn(String name, String stored) {
        return Token.lowerCase(name).equals(Token.lowerCase(stored));
    }

    @Override
    List<Token> tokens(String sql) {
        MySqlLexer lexer = new MySqlLexer(sql, mode);
        List<Token> tokens = lexer.rest();
        require(lexer.portable() && mode.unknownFlags().isEmpty());
        return MySqlIdioms.replace(tokens, mode);
    }

    @Override
    String name(Token token) {
        return folded(token.kind() == Kind.WORD ? token.text() : token.unquoted());
    }

    @Override
    boolean inlinesParameters() {
        return true;
    }

    private String folded(String name) {
        return foldsTables ? Token.lowerCase(name) : name;
    }
}
