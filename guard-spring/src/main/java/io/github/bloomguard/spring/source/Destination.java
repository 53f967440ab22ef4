package io.github.bloomguard.spring.source;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Where a connection leads. */
record Destination(
        @Nullable String url,
        @Nullable String user,
        @Nullable String schema) {
    static Destination of(Connection connection) throws SQLException {
        return new Destination(
                connection.getMetaData().getURL(), connection.getMetaData().getUserName(), connection.getSchema());
    }
}
