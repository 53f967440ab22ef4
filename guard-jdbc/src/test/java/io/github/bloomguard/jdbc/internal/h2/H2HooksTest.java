package io.github.bloomguard.jdbc.internal.h2;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static io.github.bloomguard.jdbc.GuardAssertions.check;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.WriteHooksContract;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;

class H2HooksTest extends WriteHooksContract {

    @Override
    protected TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @Test
    void mergeByKeyIsFound() throws Exception {
        Guard guard = skuGuard();
        database.execute("MERGE INTO product (id, sku) KEY (id) VALUES (1, 'updated'), (9, 'inserted')");
        assertNeverAbsent(guard, "updated", "inserted");
    }

    @Test
    void aValueOfAnotherColumnNeverFailsAWriter() throws Exception {
        database.execute("ALTER TABLE product ADD COLUMN weight decfloat INVISIBLE BEFORE id");
        Guard guard = skuGuard();
        database.execute("INSERT INTO product (sku, weight) VALUES ('new', 'NaN')");
        assertThat(check(guard, "new")).isEqualTo(Verdict.MAYBE_PRESENT);
    }

    @Test
    void recoveryDoesNotFailAMigrationThatIsUnderWay() throws Exception {
        Guard guard = skuGuard();
        for (int round = 0; round < 1_000; round++) {
            database.execute("DROP TABLE product", "CREATE TABLE product (sku varchar(40) UNIQUE)");
            var unused = guard.rebuild();
            database.execute("ALTER TABLE product ADD COLUMN extra int FIRST", "INSERT INTO product VALUES (1, 'new')");
            assertThat(check(guard, "new")).isNotEqualTo(Verdict.ABSENT);
        }
    }

    @Test
    void theKeyColumnCanBeWidened() throws Exception {
        Guard guard = skuGuard();
        database.execute(
                "ALTER TABLE product ALTER COLUMN sku varchar(80)", "INSERT INTO product (sku) VALUES ('new')");
        assertNeverAbsent(guard, "old", "new");
    }

    @Test
    void aDroppedTriggerIsNoticedAndCreatedAgain() throws Exception {
        Guard guard = skuGuard();
        database.execute("DROP TRIGGER \"" + triggerName() + '"', "INSERT INTO product (sku) VALUES ('unhooked')");
        assertNeverAbsent(guard, "unhooked");
        assertThat(triggerName()).startsWith("BLOOM_GUARD");
    }

    @Test
    void aScanThatFailsHalfwayIsNotTrusted() throws Exception {
        database.execute("INSERT INTO product (sku) SELECT 'sku-' || x FROM system_range(1, 100)");
        AtomicInteger rows = new AtomicInteger();
        DataSource failing = beforeEach("next", () -> {
            if (rows.incrementAndGet() == 50) {
                throw new SQLException("disk error");
            }
            return null;
        });
        Guard guard = TestDatabase.warm(database.instance(failing), "product", "sku");
        assertThat(guard.status().reason()).contains("disk error");
        assertNeverAbsent(
                guard, IntStream.rangeClosed(1, 100).mapToObj(i -> "sku-" + i).toArray());
    }

    @Test
    void aTableThatHadTheNameOnlyDuringTheScanIsNotTakenForIt() throws Exception {
        database.execute("CREATE TABLE other (sku varchar(40))");
        AtomicInteger calls = new AtomicInteger();
        String[] swap = {
            "ALTER TABLE product RENAME TO aside",
            "ALTER TABLE other RENAME TO product",
            "ALTER TABLE aside RENAME TO other"
        };
        DataSource swapping = beforeEach("executeQuery|next", () -> {
            if (calls.incrementAndGet() <= 2) {
                database.execute(swap);
            }
            return null;
        });
        assertNeverAbsent(TestDatabase.warm(database.instance(swapping), "product", "sku"), "old");
    }

    @Test
    void patienceWithAnOpenWriterEnds() throws Exception {
        Connection writer = database.begin("INSERT INTO product (sku) VALUES ('slow')");
        AtomicLong now = new AtomicLong();
        OpenWriters writers =
                new OpenWriters(() -> now.addAndGet(Duration.ofSeconds(25).toNanos()));
        assertThatThrownBy(() -> writers.await(H2Engine.database(writer), () -> true))
                .hasMessageContaining("uncommitted writes");
        writer.commit();
        TestDatabase.execute(writer, "SELECT * FROM product");
        writers.await(H2Engine.database(writer), () -> true);
    }

    @Test
    void withoutLeaveToInstallItPrintsATriggerThatWorksAndLeavesItInPlace() throws Exception {
        try (JdbcGuards instance = JdbcGuards.open(database.pool(), InitializeSchema.NEVER)) {
            String message = assertThatThrownBy(() -> TestDatabase.start(instance, "product", "sku"))
                    .actual()
                    .getMessage();
            database.execute(message.substring(message.indexOf("CREATE TRIGGER")));
            Guard guard = TestDatabase.warm(instance, "product", "sku");
            database.execute("INSERT INTO product (sku) VALUES ('new')");
            assertThat(check(guard, "new")).isEqualTo(Verdict.MAYBE_PRESENT);
        }
        assertThat(triggerName()).isNotNull();
    }

    @Test
    void refusesADatabaseWithACollation() throws Exception {
        try (TestDatabase collated = TestDatabase.h2(";COLLATION=ENGLISH STRENGTH PRIMARY")) {
            collated.execute(PRODUCT);
            assertRefused(collated.instance(), "product", "sku", "collation");
        }
    }

    @Test
    void followsTheDatabasesRulesForLetterCase() throws Exception {
        for (String option :
                List.of(";DATABASE_TO_LOWER=TRUE;MODE=PostgreSQL", ";DATABASE_TO_UPPER=FALSE;MODE=MySQL")) {
            try (TestDatabase other = TestDatabase.h2(option)) {
                other.execute("CREATE TABLE Product (Sku varchar(9))", "INSERT INTO Product VALUES ('a')");
                assertNeverAbsent(TestDatabase.warm(other.instance(), "PRODUCT", "sku"), "a");
            }
        }
    }

    @Test
    void refusesAnUnnamedDatabase() throws Exception {
        try (TestDatabase unnamed = new TestDatabase("jdbc:h2:mem:")) {
            assertThatThrownBy(unnamed::instance).hasMessageContaining("Give the database a name");
        }
    }

    @Test
    void refusesH2BehindAServer() throws Exception {
        Server server = Server.createTcpServer("-tcpPort", "0").start();
        String url = database.url().replace("mem:", "tcp://127.0.0.1:" + server.getPort() + "/mem:");
        try (TestDatabase remote = new TestDatabase(url)) {
            assertThatThrownBy(remote::instance).hasMessageContaining("through a server");
        } finally {
            server.stop();
        }
    }

    @Test
    void refusesOtherDatabases() throws Exception {
        try (TestDatabase other = new TestDatabase("jdbc:hsqldb:mem:other;shutdown=true")) {
            assertThatThrownBy(other::instance).hasMessageContaining("no write hooks for HSQL");
        }
    }

    private String triggerName() throws SQLException {
        ResultSet names = database.connect()
                .createStatement()
                .executeQuery("SELECT trigger_name FROM information_schema.triggers");
        return names.next() ? names.getString(1) : null;
    }

    /** The database, with a step that runs before each JDBC method whose name matches. */
    private DataSource beforeEach(String methods, Callable<?> step) {
        JdbcDataSource real = new JdbcDataSource();
        real.setURL(database.url());
        // Without HikariCP's pool around it, the guards would work under the wrapper.
        HikariDataSource pool = database.pool();
        pool.setJdbcUrl(null);
        pool.setDataSource((DataSource) intercept(DataSource.class, real, methods, step));
        return pool;
    }

    private static Object intercept(Class<?> type, Object real, String methods, Callable<?> step) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            if (method.getName().matches(methods)) {
                step.call();
            }
            try {
                Object result = method.invoke(real, arguments);
                return Set.of(Connection.class, Statement.class, ResultSet.class)
                                .contains(method.getReturnType())
                        ? intercept(method.getReturnType(), result, methods, step)
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
