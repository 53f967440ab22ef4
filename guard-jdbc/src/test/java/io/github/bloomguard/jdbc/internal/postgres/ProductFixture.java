package io.github.bloomguard.jdbc.internal.postgres;

import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static io.github.bloomguard.jdbc.GuardAssertions.soon;
import static io.github.bloomguard.jdbc.TestDatabase.warm;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Caller;
import io.github.bloomguard.Guard;
import io.github.bloomguard.Transaction;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.internal.dialect.ConnectionChoice;
import io.github.bloomguard.jdbc.internal.dialect.Connections;
import io.github.bloomguard.jdbc.internal.dialect.Rows;
import io.github.bloomguard.servers.PostgresServer;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A new database for each test, with a table that holds the key "old". */
@Timeout(120)
abstract class ProductFixture {
    static final String WATCH = "SELECT bloom_guard.watch('product', 'sku')";
    static final String UNWATCH = "SELECT bloom_guard.unwatch('product', 'sku')";
    static final String INSERT = "INSERT INTO product (sku) VALUES ('new')";
    static final Caller WRITING = () -> Transaction.OPEN;
    private static final AtomicInteger ROLES = new AtomicInteger();

    PostgresServer server;
    TestDatabase database;
    TestDatabase admin;

    @BeforeEach
    void createProducts() throws SQLException {
        server = PostgresServer.shared();
        database = new TestDatabase(server.createDatabase());
        admin = as(PostgresServer.ADMIN);
        database.execute(
                "CREATE TABLE product (id serial, note varchar(20), sku varchar(40) UNIQUE)",
                "INSERT INTO product (sku) VALUES ('old')");
    }

    @AfterEach
    void closeDatabase() throws Exception {
        if (database != null) {
            database.close();
        }
    }

    Guard guard() throws InterruptedException {
        return ready(database.instance());
    }

    /** A guard that installs and repairs nothing, as by default. */
    Guard passiveGuard(TestDatabase login) throws InterruptedException {
        return ready(passive(login));
    }

    static JdbcGuards passive(TestDatabase login) {
        return login.closeLater(JdbcGuards.open(login.pool(), InitializeSchema.NEVER));
    }

    static Guard ready(JdbcGuards instance) throws InterruptedException {
        Guard guard = warm(instance, "product", "sku");
        assertThat(check(guard, "old")).as("%s", guard.status()).isEqualTo(Verdict.MAYBE_PRESENT);
        return guard;
    }

    static String script() throws Exception {
        try (InputStream script =
                ProductFixture.class.getResourceAsStream("/db/bloom-guard/postgresql/beforeMigrate__bloom_guard.sql")) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    void watch(int leaseMs) throws Exception {
        database.execute(script(), "SELECT bloom_guard.watch('product', 'sku', lease_ms => " + leaseMs + ")");
    }

    void awaitLease(Guard guard) throws SQLException {
        if (value("SELECT bool_or(lease_ms IS NULL) AND NOT bloom_guard.ddl_waits() FROM bloom_guard.watches")
                .equals("t")) {
            server.allowLeases(database.url());
        }
        awaitGrantedLease(guard);
    }

    static void awaitGrantedLease(Guard guard) {
        // An open transaction only asks for a lease, which is over by the time of a later poll.
        soon().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .until(() -> guard.check("unknown", WRITING) == Verdict.ABSENT);
    }

    void awaitLockWaiter() {
        soon().until(() -> !value("SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'product'::regclass")
                .equals("0"));
    }

    /** The qualified name of the only watch's journal, lease or hook. */
    String part(String kind) throws SQLException {
        return "bloom_guard." + kind + "_" + value("SELECT id FROM bloom_guard.watches");
    }

    String journalRows() throws SQLException {
        return value("SELECT count(*) FROM " + part("journal"));
    }

    String value(String query) throws SQLException {
        try (Connection connection = admin.connect()) {
            return value(connection, query);
        }
    }

    static String value(Connection connection, String query) throws SQLException {
        return Rows.one(connection, query, row -> row.getString(1));
    }

    /** What the guards of this pool would work on. */
    Connections connectionsOf(DataSource pool) throws SQLException {
        try (Connection sample = pool.getConnection()) {
            return database.closeLater(ConnectionChoice.open(pool, sample, new PostgresSessions()));
        }
    }

    String newRole() throws SQLException {
        String role = "clerk_" + ROLES.incrementAndGet();
        admin.execute("CREATE ROLE " + role + " LOGIN");
        return role;
    }

    TestDatabase as(String role) {
        return database.closeLater(new TestDatabase(server.url(name(), role)));
    }

    String name() {
        return PostgresServer.database(database.url());
    }

    static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }
}
