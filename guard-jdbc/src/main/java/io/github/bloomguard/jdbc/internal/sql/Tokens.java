package io.github.bloomguard.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** The tokens of one text, in order. */
interface Tokens {
    /** Returns {@link Token#END} after the last. */
    Token next();

    default List<Token> rest() {
        List<Token> tokens = new ArrayList<>();
        for (Token token = next(); token.kind() != Token.Kind.END; token = next()) {
            tokens.add(token);
        }
        return tokens;
    }
}
