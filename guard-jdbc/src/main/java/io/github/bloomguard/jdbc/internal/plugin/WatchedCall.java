package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.SessionEffect;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A callable statement. It is never answered, and may change its session, as any stored procedure may. */
record WatchedCall(Connection connection, LazySession session, CallableStatement real, SessionEffect effect)
        implements Proxies.Handler<CallableStatement> {

    static CallableStatement of(Connection connection, LazySession session, String sql, CallableStatement real) {
        SessionEffect named = session.pool().plans().of(sql).effect();
        SessionEffect effect = named == SessionEffect.NONE ? SessionEffect.CONNECTION : named;
        return Proxies.of(CallableStatement.class, new WatchedCall(connection, session, real, effect));
    }

    @Override
    public @Nullable Object handle(CallableStatement self, Method method, @Nullable Object[] arguments)
            throws SQLException {
        String name = method.getName();
        if (name.equals("getConnection")) {
            real.getConnection();
            return connection;
        }
        if (name.startsWith("execute") || name.equals("unwrap") || name.endsWith("MetaData")) {
            session.otherWork(effect);
        }
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = LazyArray.forDriver(arguments[index]);
        }
        Object result = Proxies.invoke(real, method, arguments);
        return result instanceof ResultSet rows && method.getReturnType() == ResultSet.class
                ? new WatchedResultSet(self, session, rows, null)
                : result;
    }
}
