package io.github.bloomguard.spring.mapping;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JPQL or SQL query gives when no row matches, as far as its text shows. */
enum QueryShape {
    /** No rows. */
    ROWS,
    /** No groups. */
    GROUPS,
    /** One row holding false. */
    EXISTS,
    /** One row holding zero. */
    COUNT,
    /** Anything else, such as an aggregate, which gives a row even when none matches. */
    UNKNOWN;

    private static final Pattern INERT = Pattern.compile("(?s)'[^']*'|\"[^\"]*\"|/\\*.*?\\*/|--[^\\n]*");
    private static final Pattern SELECT = Pattern.compile("select\\b(.*?)((?<![\\w.:])from\\b.*)?");
    private static final Pattern COMBINES = word("(union|intersect|except)\\b|from ?\\(");
    private static final Pattern GROUP_BY = word("group by\\b");
    private static final Pattern TOTALS = word("(rollup|cube|grouping sets)\\b|group by ?\\(");
    private static final Pattern HAVING = word("having\\b");
    /** Any function not listed may be an aggregate. */
    private static final Pattern ROW_WISE = word("(new [\\w.$]+|distinct|lower|upper|trim|concat|substring|length"
            + "|coalesce|nullif|cast|abs|round) ?\\(");

    private static final String ALIAS = "(?: ?as \\w+| \\w+)?";
    private static final Pattern CASE = Pattern.compile("case when ?(.*?) ?then true else false end" + ALIAS);
    private static final Pattern PARENTHESISED = Pattern.compile("\\((_*)\\)" + ALIAS);
    private static final Pattern COUNTS = Pattern.compile("count ?\\(_*\\)" + ALIAS);
    private static final Pattern COUNTS_ANY = Pattern.compile("count ?\\(_*\\) ?> ?0" + ALIAS);
    private static final Pattern FINDS_ANY = Pattern.compile("exists ?\\((_*)\\)" + ALIAS);

    static QueryShape of(String query) {
        String text = INERT.matcher(query)
                .replaceAll(inert -> inert.group().matches("(?s)['\"].*") ? "x" : " ")
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\s+", " ")
                .strip();
        if (text.startsWith("from ")) {
            text = "select * " + text;
        }
        String outline = outline(text);
        Matcher select = SELECT.matcher(outline);
        if (!select.matches() || COMBINES.matcher(outline).find()) {
            return UNKNOWN;
        }
        if (GROUP_BY.matcher(outline).find()) {
            return TOTALS.matcher(outline).find() ? UNKNOWN : GROUPS;
        }
        if (HAVING.matcher(outline).find()) {
            return UNKNOWN;
        }
        String selected = inside(select, text);
        boolean readsTable = select.group(2) != null && !select.group(2).equals("from dual");
        if (readsTable && !ROW_WISE.matcher(selected).replaceAll("").contains("(")) {
            return ROWS;
        }
        if (readsTable && COUNTS.matcher(outline(selected)).matches()) {
            return COUNT;
        }
        return testsExistence(selected, readsTable) ? EXISTS : UNKNOWN;
    }

    private static boolean testsExistence(String selected, boolean readsTable) {
        String outline = outline(selected);
        for (Pattern wrapper : new Pattern[] {CASE, PARENTHESISED}) {
            Matcher wrapped = wrapper.matcher(outline);
            if (wrapped.matches()) {
                return testsExistence(inside(wrapped, selected), readsTable);
            }
        }
        if (readsTable) {
            return COUNTS_ANY.matcher(outline).matches();
        }
        Matcher exists = FINDS_ANY.matcher(outline);
        return exists.matches() && of(inside(exists, selected)) == ROWS;
    }

    /** Blanks out whatever is in parentheses, keeping every position. */
    private static String outline(String text) {
        StringBuilder outline = new StringBuilder();
        int depth = 0;
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            depth -= next == ')' ? 1 : 0;
            outline.append(depth > 0 ? '_' : next);
            depth += next == '(' ? 1 : 0;
        }
        return outline.toString();
    }

    private static String inside(Matcher onOutline, String text) {
        return text.substring(onOutline.start(1), onOutline.end(1)).strip();
    }

    private static Pattern word(String pattern) {
        return Pattern.compile("(?<![\\w.:])(?:" + pattern + ")");
    }
}
