package io.github.bloomguard.jdbc.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MySqlSyntaxTest {
    private static final Set<Integer> NO_SUCH_FUNCTION = Set.of(1305, 1630);

    private final Syntax syntax = in("");

    private static Syntax in(String mode) {
        return new MySqlSyntax(false, SqlMode.of(mode), false);
    }

    private static String read(Syntax syntax, String sql) {
        return LookupParserTest.describe(new LookupParser(syntax).parse(sql));
    }

    static Stream<String> lookups() {
        return """
                select * from `t` where `k` = ? limit ?, ? ==> t.k=?1
                select * from `a``b` where k = "it""s" ==> a`b.k='it"s'
                select * from user where today = ? # or ? ==> user.today=?1
                select * from t where a = 1 && k = ? -- or ? ==> t.a=1 t.k=?1
                select * from t where (a = 1 || b = 2) and c <=> ? and k = ? ==> t.k=?2
                select * from t where a = 'x\\' or b = \\'y' and k = ? ==> t.k=?1
                select * from t where a = 0x1F and b = b'0' and c = _latin1'x' and d = N'x' and k = ? ==> t.k=?1
                select sql_no_cache a as 'x' from t use index (i, primary) straight_join u on true where t.k = ? ==> t.k=?1
                select /*+ NO_ICP(t) */ K as k from t where k = ? ==> t.k=?1
                select t.1a, 1b from t where k = ? /* /* */ ==> t.k=?1
                select if(a, 1, 0) from t where k = ? and b > date_sub(now(), interval 1 day) ==> t.k=?1
                select exists (select 1 as `one` from `s`.`t` where `s`.`t`.`k` = ?) from dual ==> 0: s.t.k=?1
                select * from 商品 where 编号 = ? ==> 商品.编号=?1
                """.lines();
    }

    @ParameterizedTest
    @MethodSource
    void lookups(String line) {
        String[] parts = line.split(" ==> ", -1);
        assertThat(read(syntax, parts[0])).isEqualTo(parts[1]);
    }

    static Stream<String> noLookups() {
        return Stream.concat(Stream.of("select * from t where k = ? # a\r and b = ?"), """
                select * from t where "k" = ?
                select * from t where k = ? and a || b
                select * from t where k = ? and a xor b
                select * from t where k <=> ?
                select * from t where k = 'a' 'b'
                select * from t where k = '\\a'
                select * from t where k = _latin1'a'
                select * from t where binary k = ?
                select * from t where k = ? collate utf8mb4_general_ci
                select * from t where k = ? --1
                select * from t where k = ? /*! or true */
                select * from t where k = ? /*M!100000 or true */
                select * from t where k = ? /*/ ? */
                select /*+ ? */ * from t where k = ?
                select /*+ SET_VAR(sql_select_limit = 0) */ count(*) from t where k = ?
                select @a := a from t where k = ?
                select * from t where k = ? and a = @a
                select a into @a from t where k = ?
                select a from t where k = ? into outfile 'f'
                select a from t where k = ? lock in share mode
                select a from t where k = ? for share
                select sql_calc_found_rows a from t where k = ?
                select a from t where k = ? group by a with rollup
                select a from t where k = ? order by ?
                select a from t for system_time all where k = ?
                select count (a) from t where k = ?
                select bit_xor(a) from t where k = ?
                select nvl(a, 1) from t where k = ?
                select last_insert_id(a) from t where k = ?
                select `a\\` from t where k = ?
                """.lines());
    }

    @ParameterizedTest
    @MethodSource
    void noLookups(String sql) {
        assertThat(read(syntax, sql)).isEqualTo("no lookup");
    }

    @Test
    void theModeDecidesWhatATextMeans() {
        assertThat(read(in("ANSI_QUOTES"), "select * from t where \"k\" = ?")).isEqualTo("t.k=?1");
        assertThat(read(in("ANSI_QUOTES"), "select * from t where k = \"j\"")).isEqualTo("no lookup");
        assertThat(read(in("PIPES_AS_CONCAT"), "select * from t where k = ? and a || b"))
                .isEqualTo("t.k=?1");
        assertThat(read(in("IGNORE_SPACE"), "select count (a) from t where k = ?"))
                .isEqualTo("0: t.k=?1");
        assertThat(read(in("NO_BACKSLASH_ESCAPES"), "select * from t where k = ? and a = '\\' or true # '"))
                .isEqualTo("no lookup");
        assertThat(read(in("ORACLE"), "select * from t where k = ?")).isEqualTo("no lookup");
    }

    @Test
    void tablesIgnoreCaseOnlyWhereTheServerSaysSo() {
        assertThat(syntax.isSameTable("product", "Product")).isFalse();
        assertThat(syntax.isSameColumn("SKU", "Sku")).isTrue();
        Syntax folding = new MySqlSyntax(false, SqlMode.of(""), true);
        assertThat(read(folding, "select * from `PRODUCT` p where P.k = ?")).isEqualTo("product.k=?1");
        assertThat(folding.isSameTable("product", "Product")).isTrue();
    }

    static Stream<String> effects() {
        return """
                NONE insert into `t` (`a`, b) values (?, now()) on duplicate key update a = values(a), b = ifnull(b, 0)
                NONE insert into t (a) values (?) as new(x) on duplicate key update a = x
                NONE insert ignore into s.t (a) value (uuid())
                NONE insert t (a) values (?)
                NONE replace t (a) values (?)
                NONE replace into t (a) select last_insert_id()
                NONE update t set a = date_format(now(6), '%Y'), b = if(c, default(b), 1) where (k = ?) limit 1
                NONE delete t from t join u using (a) where a = convert(?, char(9)) # f()
                NONE select group_concat(distinct a order by (b) separator ',') from t force index (i) for update
                NONE select @a := 1, match (a) against (?), sum(a) over (partition by (b)) from t partition (p)
                NONE select 'a\\'; use x; \\'', "f()" /* f() */
                NONE with a(x) as (select 1), b(y) as (select 2) select * from a, b
                CONNECTION savepoint a
                SESSION use other
                SESSION set local sql_mode = ''
                SESSION set transaction read only
                SESSION lock tables t read
                SESSION truncate t
                SESSION commit and chain
                SESSION xa start 'a'
                SESSION load data local infile 'f' into table t
                SESSION select nextval('s')
                SESSION select set_config('a', 'b', true)
                SESSION select now ()
                SESSION select 1now()
                SESSION select `now`()
                SESSION select s.now()
                SESSION select 1 --f()
                SESSION select 1 /* /* */, f() /* */
                SESSION select 1 /*!99999 ' */, f() /* ' */
                SESSION select 'never closed
                CATALOG /*!50001 drop view v */
                CATALOG select 1; rename table a to b
                """.lines();
    }

    @ParameterizedTest
    @MethodSource
    void effects(String line) {
        String[] parts = line.split(" ", 2);
        assertThat(syntax.effectOf(parts[1])).isEqualTo(SessionEffect.valueOf(parts[0]));
    }

    @Test
    void replaceWritesUnlessItIsTheFunction() {
        assertThat(syntax.mayWrite("REPLACE t VALUES (1)")).isTrue();
        assertThat(syntax.mayWrite("select replace(a, 'b', 'c') from t")).isFalse();
    }

    /** The server looks for a stored function only where it has none of its own. */
    @Test
    void noKnownNameCanCallAStoredFunction() throws Exception {
        Functions known = (MySqlServer.isMariaDb() ? MySqlWords.MARIADB : MySqlWords.MYSQL).functions();
        try (TestDatabase database = new TestDatabase(MySqlServer.shared().createDatabase())) {
            Connection connection = database.connect();
            assertThat(callsStoredFunction(connection, "initcap(1)")).isTrue();
            for (String mode : List.of("", "IGNORE_SPACE")) {
                TestDatabase.execute(connection, "SET sql_mode = '" + mode + "'");
                Syntax session = new MySqlSyntax(MySqlServer.isMariaDb(), SqlMode.of(mode), false);
                assertThat(Stream.of(known.aggregates(), known.scalars(), known.others(), known.keywords())
                                .flatMap(Set::stream)
                                .flatMap(name -> Stream.of(name, name + " "))
                                .flatMap(name -> Stream.of("()", "(1)", "(1, 1)", "(1, 1, 1)", "(1, 1, 1, 1)")
                                        .map(name::concat))
                                .filter(call -> session.effectOf("SELECT " + call) == SessionEffect.NONE)
                                .filter(call -> callsStoredFunction(connection, call)))
                        .isEmpty();
            }
        }
    }

    private static boolean callsStoredFunction(Connection connection, String call) {
        try {
            TestDatabase.execute(connection, "SELECT " + call + " FROM DUAL WHERE FALSE");
            return false;
        } catch (SQLException refused) {
            return NO_SUCH_FUNCTION.contains(refused.getErrorCode());
        }
    }
}
