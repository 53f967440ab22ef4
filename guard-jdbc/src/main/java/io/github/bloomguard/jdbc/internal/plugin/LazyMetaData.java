package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.SessionEffect;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The database's metadata, whose constants need no connection. MyBatis asks for one with every query. */
record LazyMetaData(Connection connection, LazySession session) implements Proxies.Handler<DatabaseMetaData> {

    static DatabaseMetaData of(Connection connection, LazySession session) {
        return Proxies.of(DatabaseMetaData.class, new LazyMetaData(connection, session));
    }

    @Override
    public @Nullable Object handle(DatabaseMetaData self, Method method, @Nullable Object[] arguments)
            throws SQLException {
        if (method.getName().equals("getConnection")) {
            return connection;
        }
        if (!isConstant(method) || !session.isAsExpected()) {
            SessionEffect effect = method.getName().equals("unwrap") ? SessionEffect.SESSION : SessionEffect.NONE;
            return Proxies.invoke(session.otherWork(effect).getMetaData(), method, arguments);
        }
        Map<Method, Object> constants = session.pool().sessions().metadata();
        Object value = constants.get(method);
        if (value == null) {
            value = Proxies.invoke(session.running(SessionEffect.NONE).getMetaData(), method, arguments);
            if (value != null && session.isAsExpected()) {
                constants.put(method, value);
            }
        }
        return value;
    }

    private static boolean isConstant(Method method) {
        Class<?> type = method.getReturnType();
        return method.getParameterCount() == 0
                && (type.isPrimitive() || type == String.class)
                && !method.getName().equals("isReadOnly");
    }
}
