package io.github.bloomguard.jdbc.internal.sql;

import io.github.bloomguard.shaded.jsqlparser.statement.select.PlainSelect;

/** What {@link QueryCheck} has learned of one SELECT, which may be a subquery. */
final class Query {
    final PlainSelect select;
    final Scope scope;

    /** An aggregate belongs to it, or may. */
    boolean aggregates;

    /** Its output has something like {@code t.count}, which PostgreSQL reads as {@code count(t)} if it is no column. */
    boolean mayHideAggregate;

    /** It selects a plain column, which is invalid beside an aggregate unless it is grouped. */
    boolean selectsColumn;

    /** A parameter has been met in its select list, HAVING or ORDER BY. */
    boolean outputHasParameter;

    Query(PlainSelect select, Scope scope) {
        this.select = select;
        this.scope = scope;
    }

    /** Whether it gives no row when its WHERE lets none through. */
    boolean needsRows() {
        return select.getGroupBy() != null
                || (select.getHaving() == null && !aggregates && (selectsColumn || !mayHideAggregate));
    }

    boolean limitsRows() {
        return select.getLimit() != null || select.getOffset() != null || select.getFetch() != null;
    }
}
