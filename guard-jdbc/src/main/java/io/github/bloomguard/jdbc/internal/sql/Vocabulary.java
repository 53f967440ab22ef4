package io.github.bloomguard.jdbc.internal.sql;

import java.util.Set;

/**
 * The words and symbols that have a meaning in one syntax. Any other word is a name.
 *
 * @param constants words that stand for a value, though they look like columns
 * @param refused words that a database may not take for a name, and that no lookup needs
 * @param rowVerbs these begin a statement that only reads or writes rows
 * @param transactionVerbs these begin one whose effect does not outlive the transaction
 * @param beforeInto after these, {@code into} names the table that is written
 * @param setsLocally whether {@code SET LOCAL} and {@code set_config} can change a setting for one transaction
 * @param maxNameBytes a longer name is cut short
 */
record Vocabulary(
        Set<String> constants,
        Set<String> refused,
        Functions functions,
        Set<String> rowVerbs,
        Set<String> transactionVerbs,
        Set<String> beforeInto,
        boolean setsLocally,
        int maxNameBytes) {
    /** That of PostgreSQL and H2. */
    static final Vocabulary COMMON = new Vocabulary(
            Functions.words("""
            null true false user current_user session_user current_role current_schema current_catalog current_date
            current_time current_timestamp localtime localtimestamp"""),
            Functions.words("""
            union intersect except minus with into for lateral table values window qualify top collate tablesample only
            array interval isnull notnull overlaps similar regexp symmetric asymmetric default unique variadic to
            returning unknown rownum _rowid_ sysdate systime systimestamp today system_user current_path"""),
            Functions.COMMON,
            Functions.words("select with insert update delete merge values table show truncate lock"),
            Functions.words("commit end rollback abort savepoint release"),
            Functions.words("insert merge"),
            true,
            63);

    static final Set<String> SYMBOLS = Functions.words("( ) , . = <> != < > <= >= + - * / % || ::");

    /** Types whose name may stand before a string, to make a constant. */
    static final Set<String> LITERAL_TYPES = Functions.words("date time timestamp interval uuid");

    static final Set<String> INTERVAL_UNITS = Functions.words("year month day hour minute second");

    private static final Set<String> KEYWORDS = Functions.words("""
            select distinct as from join inner outer full cross natural on using where group having order asc desc limit
            offset fetch and or not in is like ilike escape between exists any some all case when then else end both
            leading trailing""");

    /**
     * Whether a word is a keyword between these neighbours.
     *
     * @param before the keyword or symbol before it, or {@link Outline#VALUE}, or an empty string for a name
     */
    static boolean isKeyword(String before, String word, String after) {
        return switch (word) {
            case "left", "right" -> !after.equals("(");
            case "cast", "extract", "trim" -> after.equals("(");
            case "over", "filter" -> before.equals(")") && after.equals("(");
            case "partition" -> after.equals("by");
            case "by" -> before.equals("group") || before.equals("order") || before.equals("partition");
            case "nulls" -> after.equals("first") || after.equals("last");
            case "first" -> before.equals("fetch") || before.equals("nulls");
            case "last" -> before.equals("nulls");
            case "next" -> before.equals("fetch");
            case "row", "rows" -> before.equals(Outline.VALUE) || after.equals("only");
            case "only" -> before.equals("row") || before.equals("rows");
            default -> KEYWORDS.contains(word);
        };
    }
}
