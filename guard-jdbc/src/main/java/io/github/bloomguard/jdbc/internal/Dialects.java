package io.github.bloomguard.jdbc.internal;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.dialect.Dialect;
import io.github.bloomguard.jdbc.internal.h2.H2Dialect;
import io.github.bloomguard.jdbc.internal.mysql.MySqlDialect;
import io.github.bloomguard.jdbc.internal.postgres.PostgresDialect;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The databases that can be guarded. A new one needs a line here. */
final class Dialects {
    private Dialects() {}

    /**
     * Opens the dialect of a pool's database.
     *
     * @param borrowed one of the pool's connections
     */
    static Dialect open(DataSource pool, Connection borrowed, boolean installEmbedded, boolean installOnServer)
            throws SQLException {
        String product = borrowed.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "H2" -> H2Dialect.open(pool, borrowed, installEmbedded);
            case "PostgreSQL" -> PostgresDialect.open(pool, borrowed, installOnServer);
            case "MySQL", "MariaDB" -> MySqlDialect.open(pool, borrowed, installOnServer);
            default ->
                throw new GuardException("There are no write hooks for " + product + ", so a guard could miss rows."
                        + " Use PostgreSQL, MySQL, MariaDB or H2, or run without guards: bloom-guard.mode=off.");
        };
    }
}
