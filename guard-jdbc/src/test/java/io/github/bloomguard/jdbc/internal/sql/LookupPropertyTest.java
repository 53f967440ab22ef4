package io.github.bloomguard.jdbc.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Elements;
import io.github.bloomguard.jdbc.internal.sql.Lookup.LetterCase;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Literal;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Parameter;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Result;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Term;
import io.github.bloomguard.jdbc.internal.sql.Lookup.Value;
import io.github.bloomguard.jdbc.internal.sql.RandomStatements.Sample;
import io.github.bloomguard.servers.MySqlServer;
import io.github.bloomguard.servers.PostgresServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is claimed of a random statement, the database does. {@code -Dsql.cases} and {@code -Dsql.seed} vary it. */
class LookupPropertyTest {
    private static final int CASES = Integer.getInteger("sql.cases", 5_000);
    private static final long SEED = Long.getLong("sql.seed", 1);

    private static final Map<String, List<Object>> KEYS = Map.of(
            "t.k", List.of(1, 2, -1),
            "t.n", List.of(1, 3),
            "t.s", List.of("a", "B", "it's"),
            "u.k", List.of(1, 3),
            "u.j", List.of(2, 3),
            "u.s", List.of("b", "A"));

    @Test
    void h2GivesWhatIsClaimed() throws Exception {
        checkCommon(TestDatabase.h2(""), name -> name.toUpperCase(Locale.ROOT));
    }

    @Test
    void postgresGivesWhatIsClaimed() throws Exception {
        checkCommon(new TestDatabase(PostgresServer.shared().createDatabase()), name -> name.toLowerCase(Locale.ROOT));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ANSI,NO_BACKSLASH_ESCAPES", "HIGH_NOT_PRECEDENCE,EMPTY_STRING_IS_NULL"})
    void mySqlGivesWhatIsClaimed(String modes) throws Exception {
        try (TestDatabase database = new TestDatabase(MySqlServer.shared().createDatabase())) {
            database.execute("alter database collate utf8mb4_bin");
            database.execute(RandomStatements.TABLES.toArray(String[]::new));
            Connection connection = database.connect();
            String known = MySqlServer.isMariaDb() ? modes : modes.replace(",EMPTY_STRING_IS_NULL", "");
            TestDatabase.execute(connection, "set sql_mode = '" + known + "', sql_auto_is_null = 1");
            SqlMode mode = SqlMode.of(Rows.one(connection, "select @@sql_mode", row -> row.getString(1)));
            check(connection, new MySqlSyntax(MySqlServer.isMariaDb(), mode, false), RandomStatements.forMySql(SEED));
        }
    }

    private static void checkCommon(TestDatabase database, UnaryOperator<String> fold) throws Exception {
        try (database) {
            database.execute(RandomStatements.TABLES.toArray(String[]::new));
            database.execute("analyze");
            check(database.connect(), new CommonSyntax(fold), new RandomStatements(SEED));
        }
    }

    private static void check(Connection connection, Syntax syntax, RandomStatements statements) {
        LookupParser parser = new LookupParser(syntax);
        List<Result> confirmed = new ArrayList<>();
        int refused = 0;
        for (int i = 0; i < CASES; i++) {
            Sample sample = statements.next();
            Lookup lookup = parser.parse(sample.sql());
            if (lookup == null) {
                refused++;
            } else if (confirms(connection, syntax, sample, lookup)) {
                confirmed.add(lookup.result());
            }
        }
        System.out.println(CASES + " statements: " + refused + " refused, " + confirmed.size() + " confirmed");
        assertThat(refused).isBetween(CASES / 4, CASES * 9 / 10);
        assertThat(confirmed).filteredOn(Result.NO_ROWS::equals).hasSizeGreaterThan(CASES / 30);
        assertThat(confirmed).filteredOn(Result.ZERO::equals).hasSizeGreaterThan(CASES / 100);
    }

    /** False if the statement is invalid, or if each of its terms has a key that is present. */
    private static boolean confirms(Connection connection, Syntax syntax, Sample sample, Lookup lookup) {
        String description = sample.sql() + " with " + sample.arguments() + " as " + lookup;
        List<List<Object>> rows;
        try (PreparedStatement statement = connection.prepareStatement(sample.sql())) {
            assertThat(lookup.parameters())
                    .as(description)
                    .isEqualTo(statement.getParameterMetaData().getParameterCount());
            for (int i = 0; i < sample.arguments().size(); i++) {
                statement.setObject(i + 1, sample.arguments().get(i));
            }
            rows = rows(statement);
        } catch (SQLException invalid) {
            return false;
        }
        assertThat(syntax.effectOf(sample.sql())).as(description).isEqualTo(SessionEffect.NONE);
        if (lookup.terms().stream().noneMatch(term -> isAbsent(term, sample))) {
            return false;
        }
        if (lookup.result() == Result.NO_ROWS) {
            assertThat(rows).as(description).isEmpty();
        } else {
            assertThat(rows.toString()).as(description).isIn("[[0]]", "[[false]]");
        }
        return true;
    }

    private static List<List<Object>> rows(PreparedStatement statement) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getObject(i));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static boolean isAbsent(Term term, Sample sample) {
        List<Object> stored = KEYS.get((term.table().name() + "." + term.column()).toLowerCase(Locale.ROOT));
        return stored != null
                && term.values().stream()
                        .flatMap(value -> keys(value, sample))
                        .map(Object::toString)
                        .noneMatch(key -> stored.stream()
                                .map(Object::toString)
                                .anyMatch(term.letterCase() == LetterCase.EXACT ? key::equals : key::equalsIgnoreCase));
    }

    private static Stream<Object> keys(Value value, Sample sample) {
        if (value instanceof Elements array) {
            return Stream.of((Object[]) sample.arguments().get(array.index() - 1));
        }
        return Stream.of(
                value instanceof Literal literal
                        ? literal.value()
                        : sample.arguments().get(((Parameter) value).index() - 1));
    }
}
