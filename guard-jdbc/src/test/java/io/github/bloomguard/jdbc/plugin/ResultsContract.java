package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.TestDatabase.execute;
import static io.github.bloomguard.jdbc.plugin.Queries.COUNT;
import static io.github.bloomguard.jdbc.plugin.Queries.FIND;
import static io.github.bloomguard.jdbc.plugin.Queries.outcome;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static io.github.bloomguard.jdbc.plugin.Queries.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Verdict;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A result that the plugin has made cannot be told from the driver's. */
abstract class ResultsContract extends ComparingFixture {
    private static final String EXISTS = "SELECT EXISTS (SELECT 1 FROM product WHERE sku = ?) AS n";
    private static final String NO_ROWS = "SELECT qty AS n, sku, id FROM product WHERE sku = ?";

    private static final Map<Class<?>, Object> ARGUMENTS =
            Map.of(int.class, 1, String.class, "N", Class.class, Long.class);

    @ParameterizedTest
    @ValueSource(strings = {NO_ROWS, COUNT, EXISTS})
    void everyCallAtEveryPosition(String sql) throws Exception {
        Application application = start(ComparingFixture::keepConnections);
        application.learn(sql, "absent");
        long answered = application.counted(Verdict.ABSENT);
        List<Method> calls = callsOf(ResultSet.class);
        assertSameOnAConnection(application, connection -> {
            for (int steps = 0; steps <= 2; steps++) {
                for (Method call : calls) {
                    try (PreparedStatement statement = connection.prepareStatement(sql)) {
                        ResultSet result = run(statement);
                        for (int step = 0; step < steps; step++) {
                            result.next();
                        }
                        String what = call.getName() + Arrays.toString(call.getParameterTypes()) + " after " + steps;
                        see(what, () -> invoke(result, call));
                        seeWhetherItFails("next after " + what, result::next);
                    }
                }
            }
        });
        assertThat(application.counted(Verdict.ABSENT)).isEqualTo(answered + 3L * calls.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {NO_ROWS, COUNT})
    void theMetadataIsTheDriversAndNeedsNoConnection(String sql) throws Exception {
        Application application = start();
        application.learn(sql, "absent");
        int borrows = application.borrows();
        assertSameOnAConnection(application, connection -> {
            ResultSetMetaData columns = run(connection.prepareStatement(sql)).getMetaData();
            for (Method call : callsOf(ResultSetMetaData.class)) {
                if (call.getDeclaringClass() == ResultSetMetaData.class) {
                    see(call.getName(), () -> invoke(columns, call));
                }
            }
        });
        assertThat(application.borrows()).isEqualTo(borrows);
    }

    @Test
    void aCursorThatJumpsPastACountDoesNotContradictTheGuard() throws Exception {
        Application application = start();
        query(application.dataSource, COUNT, "old");
        application.awaitParser();
        assertSameOnAConnection(application, connection -> {
            ResultSet result = run(connection.prepareStatement(COUNT));
            see("jump", () -> result.absolute(1));
            see("next", result::next);
        });
        application.learn(COUNT, "absent");
    }

    @Test
    void aColumnThatIsNotThere() throws Exception {
        Application application = start();
        application.learn(COUNT, "absent");
        assertSameOnAConnection(application, connection -> {
            PreparedStatement statement = connection.prepareStatement(COUNT);
            see("label", () -> run(statement).findColumn("nothing"));
            see("metadata", () -> run(statement).getMetaData().getColumnLabel(2));
            ResultSet result = run(statement);
            result.next();
            see("index", () -> result.getLong(2));
            see("the one that is", () -> result.getLong(1));
        });
    }

    @Test
    void aResultDoesNotShowARowThatWasWrittenAfterIt() throws Exception {
        Application application = start();
        application.learn(COUNT, "absent");
        assertSameOnAConnection(application, connection -> {
            ResultSet none = run(connection.prepareStatement(FIND));
            ResultSet zero = run(connection.prepareStatement(COUNT));
            execute(connection, "INSERT INTO product (sku) VALUES ('absent')");
            see("a call that only the driver can answer", none::getFetchDirection);
            see("before the first", none::isBeforeFirst);
            see("rows", () -> rows(none));
            see("the same call", zero::getFetchDirection);
            see("next", zero::next);
            see("count", () -> List.of(zero.getLong(1), zero.getShort(1), zero.getDouble("n"), zero.getString(1)));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"result", "statement", "connection"})
    void useAfterClose(String closed) throws Exception {
        assertSame(start(), source -> {
            try (Connection connection = source.getConnection()) {
                PreparedStatement statement = connection.prepareStatement(FIND);
                ResultSet result = run(statement);
                AutoCloseable target = Map.of("result", result, "statement", statement, "connection", connection)
                        .get(closed);
                target.close();
                attempt("a second close", target::close);
                see("closed", () -> List.of(result.isClosed(), statement.isClosed(), connection.isClosed()));
                seeWhetherItFails("next", result::next);
                seeWhetherItFails("metadata", () -> result.getMetaData().getColumnCount());
                seeWhetherItFails("count", statement::getUpdateCount);
                seeWhetherItFails("maximum", statement::getMaxRows);
                seeWhetherItFails("set and run", () -> rows(run(statement)));
                seeWhetherItFails("run", () -> rows(statement.executeQuery()));
                seeWhetherItFails("prepare", () -> connection.prepareStatement(FIND) != null);
                seeWhetherItFails("create", () -> connection.createStatement() != null);
                seeWhetherItFails("autocommit", connection::getAutoCommit);
                seeWhetherItFails("valid", () -> connection.isValid(1));
                seeWhetherItFails("begin", () -> {
                    connection.setAutoCommit(false);
                    connection.commit();
                    return true;
                });
            }
        });
    }

    private static ResultSet run(PreparedStatement statement) throws SQLException {
        statement.setString(1, "absent");
        statement.setFetchSize(7);
        return statement.executeQuery();
    }

    /** All that take plain arguments, but for {@code unwrap}, after which nothing is answered. */
    private static List<Method> callsOf(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .filter(call -> ARGUMENTS.keySet().containsAll(List.of(call.getParameterTypes())))
                .filter(call -> !call.getName().equals("unwrap"))
                .sorted(Comparator.comparing(Method::toString))
                .toList();
    }

    private static Object invoke(Object target, Method call) throws Exception {
        try {
            Object value = call.invoke(
                    target,
                    Arrays.stream(call.getParameterTypes()).map(ARGUMENTS::get).toArray());
            boolean plain = value instanceof Comparable || value instanceof byte[];
            return plain ? List.of(value.getClass(), outcome(() -> value)) : value != null;
        } catch (InvocationTargetException thrown) {
            throw (Exception) thrown.getCause();
        }
    }
}
