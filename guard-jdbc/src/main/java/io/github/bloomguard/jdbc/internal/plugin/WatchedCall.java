package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.jdbc.internal.sql.SessionEffect;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A callable statement. It is never answered, and may change its session, as any stored procedure may. */
record WatchedCall(Connection connection, LazySession session, CallableStatement real, SessionEffect effect)
        implements Proxies.Handler<CallableStatement> {

    static CallableStatement of(Connection connection, LazySession session, String sql, CallableStatement real) {
        SessionEffect named = session.pool().plans().of(sql).effect();
        SessionEffect effect = named == SessionEffect.CATALOG ? named : SessionEffect.SESSION;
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
        } else if (name.startsWith("set")) {
            // A large object is written as it is set, within the transaction.
            session.borrowed();
        }
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = LazyArray.forDriver(arguments[index]);
        }
        Object result = name.startsWith("execute")
                ? session.execute(
                        real, statement -> Objects.requireNonNull(Proxies.invoke(statement, method, arguments)))
                : Proxies.invoke(real, method, arguments);
        return result instanceof ResultSet rows && method.getReturnType() == ResultSet.class
                ? new WatchedResultSet(self, session, rows, null)
                : result;
    }
}
