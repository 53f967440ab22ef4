package io.github.bloomguard.jdbc.internal.sql;

import static io.github.bloomguard.jdbc.internal.sql.NoLookup.require;

import io.github.bloomguard.shaded.jsqlparser.parser.CCJSqlParser;
import io.github.bloomguard.shaded.jsqlparser.parser.ParseException;
import io.github.bloomguard.shaded.jsqlparser.parser.StringProvider;
import io.github.bloomguard.shaded.jsqlparser.parser.feature.Feature;
import io.github.bloomguard.shaded.jsqlparser.statement.select.Select;

/**
 * JSqlParser on the caller's thread, with a limit on its work. The limit counts the questions that it asks while it
 * looks ahead, not time, so a busy machine refuses no more than an idle one.
 */
final class BoundedParser extends CCJSqlParser {
    private static final int STEPS = 20_000;
    private static final int STEPS_PER_TOKEN = 20;

    private int steps;

    private BoundedParser(Outline outline) {
        super(new StringProvider(outline.text()));
        steps = STEPS + STEPS_PER_TOKEN * outline.size();
    }

    static Select parse(Outline outline) {
        BoundedParser parser = new BoundedParser(outline);
        try {
            if (parser.SingleStatement() instanceof Select select && parser.getNextToken().kind == EOF) {
                require(parser.steps >= 0);
                return select;
            }
        } catch (ParseException unknownSyntax) {
            throw new NoLookup();
        }
        throw new NoLookup();
    }

    @Override
    public boolean getAsBoolean(Feature feature) {
        step();
        return super.getAsBoolean(feature);
    }

    @Override
    protected boolean isFunctionAhead() {
        step();
        return super.isFunctionAhead();
    }

    @Override
    protected boolean isParenthesedSelectAhead() {
        step();
        return super.isParenthesedSelectAhead();
    }

    @Override
    protected boolean isParenthesedFromItemAhead() {
        step();
        return super.isParenthesedFromItemAhead();
    }

    /** JSqlParser's own repeats every look-ahead, to list the tokens that it expected. */
    @Override
    public ParseException generateParseException(String location) {
        return new ParseException(location);
    }

    private void step() {
        if (--steps < 0) {
            interrupted = true;
            throw new NoLookup();
        }
    }
}
