package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds a key's hooks in the database. If they are missing, it installs them or says how to. */
final class Watches {
    private static final int VERSION = 1;
    private static final String LOCATION = "db/bloom-guard/postgresql";
    private static final String SCRIPT = LOCATION + "/beforeMigrate__bloom_guard.sql";
    private static final int TIMEOUT_MS = 5_000;

    private record Finding(@Nullable Watch watch, @Nullable String fault) {}

    private final OwnSessions sessions;
    private final boolean install;

    /** Start-up waits a minute for open writers in all, however many guards there are. */
    private final long patientUntil = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);

    Watches(OwnSessions sessions, boolean install) {
        this.sessions = sessions;
        this.install = install;
    }

    boolean installs() {
        return install;
    }

    Watch find(TableKey key, boolean deletes) throws SQLException {
        Finding finding = inspect(key, deletes);
        if (finding.watch == null && install) {
            install(key, deletes);
            finding = inspect(key, deletes);
        }
        if (finding.watch != null) {
            return finding.watch;
        }
        throw new GuardException(
                finding.fault != null
                        ? "The write hooks of " + key + " cannot be trusted: " + finding.fault
                                + ". As the table's owner, run or add to a migration: " + watchSql(key, deletes, "")
                                + ";"
                        : "Schema bloom_guard is not installed. With Flyway, add classpath:" + LOCATION
                                + " to spring.flyway.locations; otherwise run " + SCRIPT
                                + " from the guard-migrations jar."
                                + " Then add to a migration: " + watchSql(key, deletes, "")
                                + "; Or set bloom-guard.initialize-schema=always, which does both.");
    }

    /** Gives neither a watch nor a fault if the schema is missing. */
    private Finding inspect(TableKey key, boolean deletes) throws SQLException {
        TableName table = key.tableName();
        try {
            return sessions.inTransaction(TIMEOUT_MS, connection -> {
                key.requireUnchangedIn(PostgresCatalog.columns(connection, table));
                if (!isInstalled(connection)) {
                    return new Finding(null, null);
                }
                Finding finding = Rows.one(
                        connection,
                        "SELECT *, " + Watch.isOnSearchPath(table) + " AS on_path FROM bloom_guard.attach("
                                + literal(table.schema()) + ", " + literal(table.name()) + ", "
                                + Literals.array(key.columns())
                                + ")",
                        row -> finding(table, deletes, row));
                // Only now does the lineage vouch that the columns stay as they are read.
                key.requireUnchangedIn(PostgresCatalog.columns(connection, table));
                return finding;
            });
        } catch (SQLException e) {
            throw refusalOr(e, "The keys of " + key + " cannot be read", "Grant this role SELECT on the table.");
        }
    }

    private static Finding finding(TableName table, boolean deletes, ResultSet row) throws SQLException {
        String fault = row.getString("fault");
        if (fault != null) {
            return new Finding(null, fault);
        }
        if (deletes && !row.getBoolean("deletes")) {
            return new Finding(null, "they do not journal the deletes that this filter needs");
        }
        String lineage = row.getString("lineage");
        if (lineage == null) {
            throw new SQLException("The journal of " + table + " has no epoch yet");
        }
        Watch watch = new Watch(
                table,
                row.getString("watch"),
                List.of((String[]) row.getArray("columns").getArray()),
                row.getInt("lease_ms"),
                deletes,
                lineage,
                row.getString("snapshot"),
                row.getBoolean("on_path"));
        return new Finding(watch, null);
    }

    private static boolean isInstalled(Connection connection) throws SQLException {
        if (!Rows.one(
                connection, "SELECT to_regprocedure('bloom_guard.version()') IS NOT NULL", row -> row.getBoolean(1))) {
            return false;
        }
        int version = Rows.one(connection, "SELECT bloom_guard.version()", row -> row.getInt(1));
        if (version != VERSION) {
            throw new GuardException("Schema bloom_guard is at version " + version + ", and this library knows version "
                    + VERSION + ". Upgrade the library.");
        }
        return true;
    }

    private void install(TableKey key, boolean deletes) throws SQLException {
        long waitMs = Math.max(0, TimeUnit.NANOSECONDS.toMillis(patientUntil - System.nanoTime()));
        try {
            sessions.inTransaction(120_000, connection -> OwnSessions.execute(connection, script()));
            // Pipelined with its COMMIT, so that a client that freezes is not left holding the table's lock.
            sessions.inTransaction(
                    120_000,
                    connection -> OwnSessions.execute(
                            connection,
                            (connection.getAutoCommit() ? "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE; " : "")
                                    + "SET LOCAL statement_timeout = 0; "
                                    + watchSql(key, deletes, ", wait => '" + waitMs + " ms'") + "; COMMIT"));
        } catch (SQLException e) {
            throw refusalOr(
                    e,
                    "The write hooks of " + key + " cannot be installed",
                    "Have the table's owner run " + SCRIPT + " and then: " + watchSql(key, deletes, "") + ";");
        }
    }

    /** Throws if trying again cannot help: SQLSTATE class 42 is a lack of rights or an unsuitable object. */
    private static SQLException refusalOr(SQLException e, String problem, String fix) {
        if (e.getSQLState() != null && e.getSQLState().startsWith("42")) {
            String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new GuardException(problem + " (" + cause + "). " + fix, e);
        }
        return e;
    }

    private static String watchSql(TableKey key, boolean deletes, String options) {
        List<String> columns =
                key.columns().stream().map(Watches::quoteIfNeeded).toList();
        return "SELECT bloom_guard.watch(" + literal(quoteIfNeeded(key.schema()) + '.' + quoteIfNeeded(key.table()))
                + ", " + (columns.size() == 1 ? literal(columns.get(0)) : Literals.array(columns))
                + (deletes ? ", deletes => true" : "") + options + ")";
    }

    private static String quoteIfNeeded(String name) {
        return name.matches("[a-z_][a-z0-9_]*") ? name : StandardSql.quote(name);
    }

    private static String script() {
        try (InputStream script = Watches.class.getResourceAsStream("/" + SCRIPT)) {
            return new String(
                    Objects.requireNonNull(script, "guard-migrations is not on the class path")
                            .readAllBytes(),
                    UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
