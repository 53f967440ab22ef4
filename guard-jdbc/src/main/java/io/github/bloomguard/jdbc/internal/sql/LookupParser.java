package io.github.bloomguard.jdbc.internal.sql;

import io.github.bloomguard.shaded.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Recognises lookups. It does not check that a statement is valid: what it says of one holds only if the database
 * accepts it.
 */
public final class LookupParser {
    /** A longer text is never a lookup. */
    public static final int MAX_LENGTH = 100_000;

    private final Syntax syntax;

    public LookupParser(Syntax syntax) {
        this.syntax = syntax;
    }

    /** Null for whatever is not surely a lookup. It never throws, and its work is bounded by the text's length. */
    public @Nullable Lookup parse(String sql) {
        try {
            return sql.length() > MAX_LENGTH ? null : read(sql);
        } catch (RuntimeException | StackOverflowError notUnderstood) {
            return null;
        }
    }

    /** Like {@link #parse}, but throws {@link NoLookup} to refuse, and lets a fault be seen. */
    @Nullable
    Lookup read(String sql) {
        Outline outline = new Outline(sql, syntax);
        Select statement = BoundedParser.parse(outline);
        QueryCheck check = new QueryCheck(outline);
        check.checkStatement(statement);
        return new Results(outline, check).lookup(statement);
    }
}
