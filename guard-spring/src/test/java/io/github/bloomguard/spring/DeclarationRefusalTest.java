package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.sql.Connection;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;

class DeclarationRefusalTest {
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

    static class ArgumentType {
        @BloomGuarded(table = "item", column = "code")
        public boolean find(long code) {
            return true;
        }
    }

    static class Bare {
        @BloomGuarded
        public boolean find(String code) {
            return true;
        }
    }

    static class NoAnswer {
        @BloomGuarded(table = "item", column = "code")
        public String find(String code) {
            return code;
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

    static class FinalMethod {
        @BloomGuarded(table = "item", column = "code")
        public final boolean find(String code) {
            return true;
        }
    }

    static class PrivateMethod {
        @BloomGuarded(table = "item", column = "code")
        @SuppressWarnings("unused")
        private boolean find(String code) {
            return true;
        }
    }

    static class StaticMethod {
        @BloomGuarded(table = "item", column = "code")
        public static boolean find(String code) {
            return true;
        }
    }

    static final class FinalClass {
        @BloomGuarded(table = "item", column = "code")
        public boolean find(String code) {
            return true;
        }
    }

    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped {
        @BloomGuarded(table = "item", column = "code")
        public boolean find(String code) {
            return true;
        }
    }

    static class OwnConnection {
        @BloomGuarded(table = "item", column = "code", key = "#code")
        public boolean find(Connection connection, String code) {
            return true;
        }
    }

    static class OwnSession {
        @BloomGuarded(table = "item", column = "code", key = "#code")
        public boolean find(org.hibernate.Session session, String code) {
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
                arguments(ArgumentType.class, "long", "column"),
                arguments(Bare.class, "key is unknown", "Give table and column"),
                arguments(NoAnswer.class, "no absent answer", "orThrow"),
                arguments(TwoParameters.class, "2 parameter(s)", "one key for each column"),
                arguments(NoVariable.class, "'#kode'", "-parameters"),
                arguments(NoProperty.class, "'contry'", "property of Locale"),
                arguments(NoMethod.class, "'trimm()'", "method of String"),
                arguments(NoHash.class, "'code'", "leading #"),
                arguments(Malformed.class, "not valid SpEL", "Correct it"),
                arguments(FinalMethod.class, "final method cannot be proxied", "not final"),
                arguments(PrivateMethod.class, "private method cannot be proxied", "public"),
                arguments(StaticMethod.class, "static method cannot be proxied", "instance method"),
                arguments(FinalClass.class, "class is final", "Remove final"),
                arguments(Scoped.class, "not a singleton", "Move the method"),
                arguments(OwnConnection.class, "its own Connection", "Inject it"),
                arguments(OwnSession.class, "its own Session", "Inject it"),
                arguments(Undeclared.class, "checked exception", "throws clause"),
                arguments(NoConstructor.class, "cannot be made", "constructor"),
                arguments(NoDataSource.class, "named 'other'", "[dataSource]"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void namesTheMethodTheCauseAndTheMend(Class<?> bean, String cause, String mend) {
        String message = Apps.refusal(() -> Apps.items(bean));
        assertThat(message).contains(bean.getName() + ".find(");
        assertThat(message.substring(message.indexOf("): ")))
                .containsIgnoringCase(cause)
                .containsIgnoringCase(mend);
    }

    static class OutsideInterface implements Runnable {
        @Override
        public void run() {}

        @BloomGuarded(table = "item", column = "code")
        public boolean find(String code) {
            return true;
        }
    }

    @Test
    void refusesAMethodThatAnInterfaceProxyHides() {
        assertThat(Apps.refusal(() -> Apps.items(OutsideInterface.class, "spring.aop.proxy-target-class=false")))
                .contains("OutsideInterface.find(", "proxied by interface", "proxy-target-class=true");
    }
}
