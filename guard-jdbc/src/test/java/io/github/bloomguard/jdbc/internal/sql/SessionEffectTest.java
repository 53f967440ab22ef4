package io.github.bloomguard.jdbc.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionEffectTest {
    private final Syntax syntax = new CommonSyntax(name -> name);

    static Stream<String> none() {
        return """

                /* ping */ SELECT 1;
                -- a comment
                ((select 1) union (select 2))
                select count(*), pg_catalog.lower(a), cast(a as numeric(9,2)), b::bit(3) from t where k in (?) and (a or b)
                select 'f(); drop table t', "f(" /* f(); set x */ from t -- ; drop table t
                select * from t where a like ? escape '\\' and b like ? escape '\\' and c = 'f(x)'
                select * from t where a like replace(?,'\\','\\\\') order by (a) fetch first (1) rows only for update
                select sum(a) filter (where b) over (partition by (c)) from t group by rollup (a)
                select distinct on (a) lower(b) from t join u using (a), (values (1, 2)) v(a, b), unnest(?) as w(c)
                select E'it\\'s', $$a$$, a[1] from t /* a /* nested */ comment */
                select * from t where a > {ts '2020-01-01 00:00:00'}
                select nextval('s'), next value for s, t.into, t.set
                select * from t where a like ? escape '\\' and c = 'f(x)'
                select * from pg_settings
                with recursive a(x) as (select 1), b(y) as not materialized (select 2) select * from a, b
                with d as (delete from t returning *) insert into u (a) select a from d
                insert into t (a,b) values (?,?),(?,default)
                INSERT INTO "s"."t" ("a") VALUES (?) RETURNING "id"
                insert into s.t as x (a) values (?) on conflict (a) do update set (a, b) = (1, 2)
                select id from final table (insert into t (a) values (?))
                update t set a=?,b=coalesce(?,b) where id=? and version=?
                delete from t where (a,b) in ((?,?))
                merge into t key(id) values (?)
                merge into s.t (a, b) key (a) values (?, ?)
                merge into t as t using (select cast(? as bigint) id) s on (t.id=s.id) when not matched then insert (id) values (s.id)
                values (1)
                table t
                show search_path
                truncate table t
                lock table t in share mode
                insert into t values (1); delete from t;
                """.lines();
    }

    static Stream<String> connection() {
        return """
                SET LOCAL search_path = s
                commit
                end
                rollback to savepoint a
                savepoint a
                release savepoint a
                select set_config('search_path', lower(?), true)
                """.lines();
    }

    static Stream<String> calls() {
        return """
                call p()
                {call p(?)}
                {? = call f(?)}
                do $$ begin perform 1; end $$
                execute p
                select f()
                select f /* a */ (1)
                select {fn f}(1)
                select s.lower(a)
                select "s".lower(a)
                select "lower"(a)
                select s.values(a)
                select first(a), 1
                select key(a)
                select distinct on (a) f(b) from t
                select * from t, f(1) as (a int)
                select * from unnest(?) with ordinality, f(1)
                insert into t select * from unnest(?) with ordinality, f(1)
                insert into t values (timestamp with time zone '2020-01-01', f(1))
                with a as (select 1) select 1, f(1)
                with a as (select f(1)) select 1
                insert into t (a) values (f(1))
                update t set a = f(1)
                select s.set_config('a', 'b', true)
                select ranK()
                """.lines().map(sql -> sql.replace("ranK", "ran\u212a"));
    }

    static Stream<String> session() {
        return """
                set search_path = s
                set
                SET SCHEMA s
                set role r
                set /* a */ transaction isolation level serializable
                begin
                start transaction
                select 1; begin
                set session characteristics as transaction isolation level serializable
                set local a = 1; set b = 2
                reset all
                use s
                discard all
                select set_config('a', 'b', false)
                select set_config('a', 'b', ?)
                select set_config('a', 'b', not true)
                select set_config('a', coalesce(?, true), false)
                select pg_catalog."set_config"('a', 'b', false)
                select U&"set\\005fconfig"('a', 'b', false)
                update pg_catalog.pg_settings set setting = 's' where name = 'search_path'
                create temporary table t (a int)
                declare c cursor with hold for select 1
                select a into temp t from u
                select 1 as insert into t
                with a as (select 1) select * into t from a
                explain analyze select 1
                vacuum
                "select" 1
                select 'open
                select 1 /* open
                """.lines();
    }

    static Stream<String> catalog() {
        return Stream.of(
                "ALTER TABLE t ADD a int",
                "/* a */ drop table t",
                "revoke select on t from r",
                "rename table t to u",
                "create or replace view v as select 1",
                "set a = 1; drop table t; select 1",
                "{drop table t}");
    }

    /** Each hides its second statement from a reader who follows other rules than one database does. */
    static Stream<String> hidden() {
        return Stream.of(
                "select '\\'; drop table t; --'",
                "select '\\''; drop table t; --'",
                "select E'\\'', '\\'; drop table t; --'",
                "select E'a'\n'\\'', '\\'; drop table t; --'",
                "select $$'$$; drop table t; --'",
                "select $a$ $$ ' $a$; drop table t; --'",
                "select $ + 1; drop table t",
                "select 1 a$$; drop table t; --$$",
                "select 1 /* /* */ ' */; drop table t; --'",
                "select 1 // '\n; drop table t; --'",
                "select 1 -- a\r; drop table t",
                "select 1 `'`; drop table t; --'",
                "select 1 [']; drop table t; --']",
                "select 1;\u00a0drop table t",
                "select 1;\u0001drop table t");
    }

    @ParameterizedTest
    @MethodSource("none")
    void readingAndWritingRowsHasNoEffect(String sql) {
        assertThat(syntax.effectOf(sql)).isEqualTo(SessionEffect.NONE);
    }

    @ParameterizedTest
    @MethodSource("connection")
    void whatEndsWithItsTransactionAffectsTheConnection(String sql) {
        assertThat(syntax.effectOf(sql)).isEqualTo(SessionEffect.CONNECTION);
    }

    @ParameterizedTest
    @MethodSource({"session", "calls"})
    void settingsCallsAndWhatIsUnknownAffectTheSession(String sql) {
        assertThat(syntax.effectOf(sql)).isEqualTo(SessionEffect.SESSION);
    }

    @ParameterizedTest
    @MethodSource({"catalog", "hidden"})
    void changingOrDroppingAffectsTheCatalog(String sql) {
        assertThat(syntax.effectOf(sql)).isEqualTo(SessionEffect.CATALOG);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "a.", "/**/", "$a$ $aa $a$ ", "'\\\\',", "[a]", "lower(", "1e+", ";select "})
    void aLongTextIsReadToItsEndInLinearTime(String piece) {
        String sql = "select " + piece.repeat(300_000) + "; drop table t";

        assertThat(assertTimeout(Duration.ofSeconds(10), () -> syntax.effectOf(sql)))
                .isEqualTo(SessionEffect.CATALOG);
    }
}
