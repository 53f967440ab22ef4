package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.internal.postgres.Literals.literal;
import static java.lang.System.Logger.Level.INFO;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.catalog.TableName;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.jdbc.internal.dialect.Scripts;
import io.github.bloomguard.jdbc.internal.dialect.StandardSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds a key's hooks in the database. If they are missing, it installs them or says how to. */
final class Watches {
    private static final System.Logger LOG = System.getLogger(Watches.class.getName());
    private static final int VERSION = 2;
    private static final String LOCATION = "db/bloom-guard/postgresql";
    private static final String SCRIPT = LOCATION + '/' + Scripts.NAME;
    private static final int TIMEOUT_MS = 5_000;

    /** Attaching may have to empty the journal, and installing to wait a minute for a table. */
    private static final int LONG_TIMEOUT_MS = 120_000;

    /** Either a watch, or what to tell the user. */
    private record Finding(@Nullable Watch watch, String advice) {}

    private final AtomicBoolean leasesExplained = new AtomicBoolean();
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

    Watch find(TableKey key, boolean deletes, boolean wantsLeases) throws SQLException {
        Finding finding = inspect(key, deletes, wantsLeases);
        if (finding.watch == null && install) {
            install(key, deletes);
            finding = inspect(key, deletes, wantsLeases);
        }
        if (finding.watch == null) {
            throw new GuardException(finding.advice);
        }
        return finding.watch;
    }

    private Finding inspect(TableKey key, boolean deletes, boolean wantsLeases) throws SQLException {
        TableName table = key.tableName();
        try {
            int version = sessions.inTransaction(TIMEOUT_MS, connection -> {
                key.requireUnchangedIn(PostgresCatalog.columns(connection, table));
                return version(connection);
            });
            if (version != VERSION) {
                return new Finding(null, adviceAt(version, key, deletes));
            }
            Finding finding = sessions.query(
                            LONG_TIMEOUT_MS,
                            "SELECT *, relation = " + Watch.foundOnSearchPath(table)
                                    + " AS on_path FROM bloom_guard.attach("
                                    + literal(table.schema()) + ", " + literal(table.name()) + ", "
                                    + Literals.array(key.columns()) + ")",
                            row -> finding(key, deletes, wantsLeases, row))
                    .get(0);
            // Only now does the lineage vouch that the columns stay as they are read.
            key.requireUnchangedIn(
                    sessions.inTransaction(TIMEOUT_MS, connection -> PostgresCatalog.columns(connection, table)));
            return finding;
        } catch (SQLException e) {
            throw refusalOr(
                    e,
                    "The keys of " + key + " cannot be read",
                    cause(e).contains("bloom_guard")
                            ? "Have the role that installed schema bloom_guard run " + SCRIPT + " again."
                            : "Grant this role SELECT on the table.");
        }
    }

    private Finding finding(TableKey key, boolean deletes, boolean wantsLeases, ResultSet row) throws SQLException {
        String fault = row.getString("fault");
        String lineage = row.getString("lineage");
        if (fault == null && lineage == null) {
            throw new SQLException("The journal of " + key + " was changed while the guard attached to it");
        }
        if (fault != null || (deletes && !row.getBoolean("deletes"))) {
            return new Finding(
                    null,
                    "The write hooks of " + key + " cannot be trusted: "
                            + Objects.requireNonNullElse(
                                    fault, "they do not journal the deletes that this filter needs")
                            + ". As the table's owner, run or add to a migration: " + watchSql(key, deletes, "") + ";");
        }
        String sqlForLeases = row.getString("sql_for_leases");
        if (sqlForLeases != null && wantsLeases && !leasesExplained.getAndSet(true)) {
            LOG.log(
                    INFO,
                    "Each absent lookup shares a read of the journal, because leases need event triggers that make DDL"
                            + " wait for them. To have leases, a superuser can run: " + sqlForLeases);
        }
        Watch watch = new Watch(
                key.tableName(),
                row.getLong("relation"),
                row.getString("watch"),
                List.of((String[]) row.getArray("columns").getArray()),
                row.getInt("lease_ms"),
                deletes,
                lineage,
                row.getString("snapshot"),
                row.getBoolean("on_path"));
        return new Finding(watch, "");
    }

    /** Gives 0 if the schema is missing. */
    private static int version(Connection connection) throws SQLException {
        if (!Rows.one(
                connection, "SELECT to_regprocedure('bloom_guard.version()') IS NOT NULL", row -> row.getBoolean(1))) {
            return 0;
        }
        int version = Rows.one(connection, "SELECT bloom_guard.version()", row -> row.getInt(1));
        if (version > VERSION) {
            throw new GuardException("Schema bloom_guard is at version " + version + ", and this library knows version "
                    + VERSION + ". Upgrade the library.");
        }
        return version;
    }

    private static String adviceAt(int version, TableKey key, boolean deletes) {
        String how = " With Flyway, add classpath:" + LOCATION + " to spring.flyway.locations; otherwise run " + SCRIPT
                + " from the guard-migrations jar.";
        return version == 0
                ? "Schema bloom_guard is not installed." + how + " Then add to a migration: "
                        + watchSql(key, deletes, "") + "; Or set bloom-guard.initialize-schema=always, which does both."
                : "Schema bloom_guard is at version " + version + ", and must be upgraded to " + VERSION + "." + how
                        + " Or set bloom-guard.initialize-schema=always.";
    }

    private void install(TableKey key, boolean deletes) throws SQLException {
        try {
            sessions.query(LONG_TIMEOUT_MS, Scripts.read(LOCATION) + "SELECT true", row -> true);
            long waitMs = Math.max(0, TimeUnit.NANOSECONDS.toMillis(patientUntil - System.nanoTime()));
            sessions.query(LONG_TIMEOUT_MS, watchSql(key, deletes, ", wait => '" + waitMs + " ms'"), row -> true);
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
            throw new GuardException(problem + " (" + cause(e) + "). " + fix, e);
        }
        return e;
    }

    /** The server's message without its context. */
    private static String cause(SQLException e) {
        return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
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
}
