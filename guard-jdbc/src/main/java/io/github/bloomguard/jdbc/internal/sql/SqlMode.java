package io.github.bloomguard.jdbc.internal.sql;

import java.util.List;
import java.util.Set;

/** The {@code sql_mode} of a MySQL or MariaDB session. */
public record SqlMode(List<String> flags) {
    /** Those that are followed here, then those that change neither how a lookup is read nor which keys it finds. */
    private static final Set<String> UNDERSTOOD = Functions.words("""
            ANSI_QUOTES NO_BACKSLASH_ESCAPES PIPES_AS_CONCAT IGNORE_SPACE
            ALLOW_INVALID_DATES ANSI EMPTY_STRING_IS_NULL ERROR_FOR_DIVISION_BY_ZERO HIGH_NOT_PRECEDENCE
            IGNORE_BAD_TABLE_OPTIONS NO_AUTO_CREATE_USER NO_AUTO_VALUE_ON_ZERO NO_DIR_IN_CREATE NO_ENGINE_SUBSTITUTION
            NO_FIELD_OPTIONS NO_KEY_OPTIONS NO_TABLE_OPTIONS NO_UNSIGNED_SUBTRACTION NO_ZERO_DATE NO_ZERO_IN_DATE
            ONLY_FULL_GROUP_BY REAL_AS_FLOAT SIMULTANEOUS_ASSIGNMENT STRICT_ALL_TABLES STRICT_TRANS_TABLES
            TIME_ROUND_FRACTIONAL TIME_TRUNCATE_FRACTIONAL TRADITIONAL""");

    /** Takes the variable's value, in which the server has spelled out what a mode such as {@code ANSI} implies. */
    public static SqlMode of(String value) {
        return new SqlMode(value.isEmpty() ? List.of() : List.of(value.split(",", -1)));
    }

    /** Returns the flags under which no text is surely a lookup, such as {@code ORACLE}. */
    public List<String> unknownFlags() {
        return flags.stream().filter(flag -> !UNDERSTOOD.contains(flag)).toList();
    }

    boolean quotesNames() {
        return flags.contains("ANSI_QUOTES");
    }

    boolean backslashEscapes() {
        return !flags.contains("NO_BACKSLASH_ESCAPES");
    }

    boolean pipesConcatenate() {
        return flags.contains("PIPES_AS_CONCAT");
    }

    boolean ignoresSpace() {
        return flags.contains("IGNORE_SPACE");
    }
}
