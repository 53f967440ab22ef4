package io.github.bloomguard.jdbc.internal.sql;

import java.util.Set;

/**
 * The built-in functions that are known to leave the session alone. Any other may be the application's own code.
 *
 * @param aggregates these give a row even when no row matches
 * @param scalars these only compute a value
 * @param others these are no part of a lookup, but change nothing that a lookup depends on
 * @param keywords keywords and types that may stand before an opening parenthesis, and never name an application's
 *     function
 * @param phrases words that may name a function, each after the word that makes it a keyword
 */
record Functions(
        Set<String> aggregates, Set<String> scalars, Set<String> others, Set<String> keywords, Set<String> phrases) {
    /** Those of PostgreSQL and H2. */
    static final Functions COMMON = new Functions(
            words("""
            count sum min max avg every bool_and bool_or bit_and bit_or any_value array_agg string_agg listagg
            group_concat json_agg jsonb_agg json_arrayagg json_object_agg jsonb_object_agg json_objectagg stddev
            stddev_pop stddev_samp variance var_pop var_samp percentile_cont percentile_disc"""),
            words("""
            lower upper trim ltrim rtrim btrim concat concat_ws substring substr length char_length character_length
            octet_length position strpos locate replace left right lpad rpad split_part initcap md5 overlay coalesce
            nullif ifnull nvl greatest least cast abs round floor ceil ceiling mod power sign trunc extract date_part
            date_trunc to_char now current_timestamp current_time localtimestamp localtime row_number rank dense_rank
            lag lead first_value last_value json_object json_array json_build_object json_build_array jsonb_build_object
            jsonb_build_array to_json to_jsonb row_to_json array_to_string array_length cardinality"""),
            words("""
            nextval currval lastval setval gen_random_uuid random_uuid random rand clock_timestamp unnest generate_series
            version current_schema current_database current_setting"""),
            words("""
            select from where and or not in exists any all some on using join as values set having group when then else
            case between like ilike is distinct union intersect except lateral limit offset row array returning table
            varchar char character numeric decimal timestamp time float grouping both leading trailing for to"""),
            Set.of(
                    "order by",
                    "group by",
                    "partition by",
                    "fetch first",
                    "fetch next",
                    "on conflict",
                    "then insert",
                    "not materialized",
                    "character varying",
                    "by rollup",
                    "by cube",
                    "grouping sets"));

    /** These cannot fail on the value of an argument. */
    static final Set<String> TOTAL = words("""
            lower upper trim ltrim rtrim btrim concat concat_ws replace length char_length character_length octet_length
            strpos initcap md5 coalesce nullif ifnull nvl greatest least count""");

    boolean leavesSessionAlone(String name) {
        return scalars.contains(name) || aggregates.contains(name) || others.contains(name);
    }

    static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }
}
