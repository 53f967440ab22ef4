package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class DeclarationTest {
    static class NoTable {
        @BloomGuarded(table = "itme", column = "code")
        public boolean find(String code) {
            return true;
        }
    }

    static class NoColumn {
        @BloomGuarded(table = "item", column = "kode")
        public boolean find(String code) {
            return true;
        }
    }

    static class View {
        @BloomGuarded(table = "item_view", column = "code")
        public boolean find(String code) {
            return true;
        }
    }

    static class ColumnType {
        @BloomGuarded(table = "item", column = "weight")
        public boolean find(double weight) {
            return true;
        }
    }

    static class Bare {
        @BloomGuarded
        public boolean find(String code) {
            return true;
        }
    }

    static class TwoParameters {
        @BloomGuarded(table = "item", column = "code")
        public boolean find(String tenant, String code) {
            return true;
        }
    }

    static class NoVariable {
        @BloomGuarded(table = "item", column = "code", key = "'a' + #kode")
        public boolean find(String code) {
            return true;
        }
    }

    static class NoProperty {
        @BloomGuarded(table = "item", column = "code", key = "#locale.contry")
        public boolean find(Locale locale) {
            return true;
        }
    }

    static class NoMethod {
        @BloomGuarded(table = "item", column = "code", key = "#code.trimm()")
        public boolean find(String code) {
            return true;
        }
    }

    static class NoHash {
        @BloomGuarded(table = "item", column = "code", key = "code")
        public boolean find(String code) {
            return true;
        }
    }

    static class Malformed {
        @BloomGuarded(table = "item", column = "code", key = "#code.(")
        public boolean find(String code) {
            return true;
        }
    }

    static class Undeclared {
        @BloomGuarded(table = "item", column = "code", orThrow = IOException.class)
        public String find(String code) {
            return code;
        }
    }

    static class NoConstructor {
        @BloomGuarded(table = "item", column = "code", orThrow = TypeNotPresentException.class)
        public String find(String code) {
            return code;
        }
    }

    static class NoDataSource {
        @BloomGuarded(table = "item", column = "code", dataSource = "other")
        public boolean find(String code) {
            return true;
        }
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(NoTable.class, "itme", "table"),
                arguments(NoColumn.class, "kode", "column"),
                arguments(View.class, "view", "table"),
                arguments(ColumnType.class, "double", "column"),
                arguments(Bare.class, "key is unknown", "Give table and column"),
                arguments(TwoParameters.class, "2 parameter(s)", "one key for each column"),
                arguments(NoVariable.class, "'#kode'", "-parameters"),
                arguments(NoProperty.class, "'contry'", "property of Locale"),
                arguments(NoMethod.class, "'trimm()'", "method of String"),
                arguments(NoHash.class, "'code'", "leading #"),
                arguments(Malformed.class, "not valid SpEL", "Correct it"),
                arguments(Undeclared.class, "checked exception", "throws clause"),
                arguments(NoConstructor.class, "cannot be made", "constructor"),
                arguments(NoDataSource.class, "named 'other'", "[dataSource]"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeNamesTheMethodTheCauseAndTheFix(Class<?> bean, String cause, String fix) {
        String message = Apps.refusal(() -> Apps.items(bean));
        assertThat(message).contains(bean.getName() + ".find(");
        assertThat(message.substring(message.indexOf("): ")))
                .containsIgnoringCase(cause)
                .containsIgnoringCase(fix);
    }

    /** Its subclasses use a field, which a proxy that fails to hand a call on does not have. */
    abstract static class Finder {
        @Autowired
        DataSource dataSource;

        static boolean exists(DataSource dataSource, String code) {
            return new Items(dataSource).exists(code);
        }
    }

    static class ArgumentType extends Finder {
        @BloomGuarded(table = "item", column = "code")
        public boolean find(Thread.State code) {
            return exists(dataSource, code == Thread.State.NEW ? "no" : "here");
        }
    }

    static class NoAnswer extends Finder {
        @BloomGuarded(table = "item", column = "code")
        public String find(String code) {
            return exists(dataSource, code) ? code : "default";
        }
    }

    static class FinalMethod extends Finder {
        @BloomGuarded(table = "item", column = "code")
        public final boolean find(String code) {
            return exists(dataSource, code);
        }
    }

    static class PrivateMethod extends Finder {
        public boolean call(String code) {
            return find(code);
        }

        @BloomGuarded(table = "item", column = "code")
        private boolean find(String code) {
            return exists(dataSource, code);
        }
    }

    static class StaticMethod extends Finder {
        public boolean call(String code) {
            return find(dataSource, code);
        }

        @BloomGuarded(table = "item", column = "code", key = "#code")
        public static boolean find(DataSource source, String code) {
            return exists(source, code);
        }
    }

    static final class FinalClass extends Finder {
        @BloomGuarded(table = "item", column = "code")
        public boolean find(String code) {
            return exists(dataSource, code);
        }
    }

    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped extends Finder {
        @BloomGuarded(table = "item", column = "code")
        public boolean find(String code) {
            return exists(dataSource, code);
        }
    }

    static class OwnConnection extends Finder {
        public Connection connect() throws SQLException {
            return dataSource.getConnection();
        }

        @BloomGuarded(table = "item", column = "code", key = "#code")
        public boolean find(Connection connection, String code) {
            return exists(new SingleConnectionDataSource(connection, true), code);
        }
    }

    static class OwnSession extends Finder {
        @BloomGuarded(table = "item", column = "code", key = "#code")
        public boolean find(org.hibernate.Session session, String code) {
            return exists(dataSource, code);
        }
    }

    private static boolean onOwnConnection(OwnConnection bean, String code) {
        try (Connection connection = bean.connect()) {
            return bean.find(connection, code);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static <T> Arguments unanswerable(Class<T> bean, BiFunction<T, String, Object> call, String reason) {
        return arguments(bean, call, reason);
    }

    static Stream<Arguments> unanswerable() {
        return Stream.of(
                unanswerable(
                        ArgumentType.class,
                        (bean, code) -> bean.find(code.equals("no") ? Thread.State.NEW : Thread.State.BLOCKED),
                        "another type than its column"),
                unanswerable(NoAnswer.class, NoAnswer::find, "a result that the guard cannot make"),
                unanswerable(FinalMethod.class, FinalMethod::find, "final"),
                unanswerable(PrivateMethod.class, PrivateMethod::call, "private method cannot be proxied"),
                unanswerable(StaticMethod.class, StaticMethod::call, "static method cannot be proxied"),
                unanswerable(FinalClass.class, FinalClass::find, "is final"),
                unanswerable(Scoped.class, Scoped::find, "not a singleton"),
                unanswerable(OwnConnection.class, DeclarationTest::onOwnConnection, "its own Connection"),
                unanswerable(OwnSession.class, (bean, code) -> bean.find(null, code), "its own Session"));
    }

    @ParameterizedTest
    @MethodSource("unanswerable")
    <T> void aMethodThatTheAspectCannotAnswerEndsAtItsStatement(
            Class<T> type, BiFunction<T, String, Object> call, String reason) {
        try (var twins = new Twins<>(type, properties -> Apps.items(type, properties))) {
            assertThat(twins.stopsAtStatement(bean -> call.apply(bean, "no"))).isIn(false, "default");
            assertThat(twins.letsThrough(bean -> call.apply(bean, "here"))).isIn(true, "here");
            Apps.assertLeftToPlugin(twins.guarded, type.getName() + ".find(", reason);
        }
    }

    static class OutsideInterface extends Finder implements Predicate<String> {
        @Override
        public boolean test(String code) {
            return find(code);
        }

        @BloomGuarded(table = "item", column = "code")
        public boolean find(String code) {
            return exists(dataSource, code);
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void aMethodThatAnInterfaceProxyHidesEndsAtItsStatement() {
        try (var app = Apps.items(OutsideInterface.class, "spring.aop.proxy-target-class=false")) {
            Predicate<String> bean = app.getBean(Predicate.class);
            assertThat(Wire.isSoonSparedBy(() -> assertThat(bean.test("no")).isFalse()))
                    .isTrue();
            assertThat(bean.test("here")).isTrue();
            Apps.assertLeftToPlugin(app, "OutsideInterface.find(", "proxied by interface");
        }
    }
}
