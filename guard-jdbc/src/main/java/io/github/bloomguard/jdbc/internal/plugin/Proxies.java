package io.github.bloomguard.jdbc.internal.plugin;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Dynamic proxies, for the JDBC interfaces that are wide but not called for each row or parameter. */
final class Proxies {
    private static final Object[] NO_ARGUMENTS = {};

    /** Hears every call but those of {@code Object}. */
    interface Handler<T> {
        @Nullable
        Object handle(T self, Method method, @Nullable Object[] arguments) throws SQLException;
    }

    /** Gives the driver's object, which may take a connection. */
    interface Target<T> {
        T get() throws SQLException;
    }

    private Proxies() {}

    static <T> T of(Class<T> type, Handler<T> handler) {
        return type.cast(Proxy.newProxyInstance(
                Proxies.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    if (method.getDeclaringClass() != Object.class) {
                        return handler.handle(type.cast(self), method, arguments == null ? NO_ARGUMENTS : arguments);
                    }
                    return switch (method.getName()) {
                        case "equals" -> self == arguments[0];
                        case "hashCode" -> System.identityHashCode(self);
                        default -> type.getSimpleName() + '@' + Integer.toHexString(System.identityHashCode(self));
                    };
                }));
    }

    /** Calls a method of a JDBC interface, and throws what it throws. */
    static @Nullable Object invoke(Object target, Method method, @Nullable Object[] arguments) throws SQLException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof SQLException failure) {
                throw failure;
            }
            if (thrown.getCause() instanceof Error error) {
                throw error;
            }
            throw thrown.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(thrown);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
