package io.github.bloomguard.jdbc.internal.h2;

import static io.github.bloomguard.jdbc.GuardAssertions.assertNeverAbsent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Guard;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.h2.tools.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A file database outlives the application, and other programs open it without the trigger's class. */
@Timeout(120)
class H2FileTest {
    private static final String INSERT = "INSERT INTO product VALUES ('by-hand')";

    @TempDir
    Path folder;

    private String url() {
        return "jdbc:h2:file:" + folder.resolve("shop");
    }

    @Test
    void otherToolsCanWriteAfterSigtermThoughH2ClosesFirst() throws Exception {
        Process application = startApplication();
        application.destroy();
        application.waitFor();
        assertThat(h2Shell(INSERT)).contains("Update count: 1");
        try (TestDatabase database = new TestDatabase(url())) {
            assertNeverAbsent(TestDatabase.warm(database.instance(), "product", "sku"), "by-hand");
        }
    }

    @Test
    void afterAKillTheManualsMendLetsOtherToolsWrite() throws Exception {
        startApplication().destroyForcibly().waitFor();
        assertThat(h2Shell(INSERT)).contains("KeyTrigger");
        String drop = h2Shell("SELECT DISTINCT 'DROP TRIGGER \"' || trigger_schema || '\".\"' || trigger_name || '\";'"
                        + " FROM information_schema.triggers WHERE java_class LIKE 'io.github.bloomguard.%'")
                .lines()
                .filter(line -> line.startsWith("DROP"))
                .findFirst()
                .orElseThrow();
        assertThat(h2Shell(drop + INSERT)).contains("Update count: 1");
    }

    @Test
    void afterAKillTheNextRunTakesTheTriggerOverAndRemovesIt() throws Exception {
        startApplication().destroyForcibly().waitFor();
        try (TestDatabase database = new TestDatabase(url())) {
            Guard guard = TestDatabase.warm(database.instance(), "product", "sku");
            database.execute("INSERT INTO product VALUES ('new')");
            assertNeverAbsent(guard, "new");
        }
        assertThat(h2Shell(INSERT)).contains("Update count: 1");
    }

    @Test
    void aPreparedTransactionThatSurvivedARestartIsNotMissed() throws Exception {
        try (TestDatabase database = new TestDatabase(url())) {
            database.execute("CREATE TABLE product (sku varchar(40))");
            Connection writer = database.begin("INSERT INTO product VALUES ('in-doubt')", "PREPARE COMMIT late");
            TestDatabase.execute(writer, "SHUTDOWN IMMEDIATELY");
        }
        try (TestDatabase database = new TestDatabase(url())) {
            Guard guard = TestDatabase.start(database.instance(), "product", "sku");
            Thread.sleep(300);
            database.execute("COMMIT TRANSACTION late");
            assertNeverAbsent(guard, "in-doubt");
        }
    }

    @Test
    void recoversAfterTheDatabaseWasClosedAndOpenedAgain() throws Exception {
        try (TestDatabase database = new TestDatabase(url())) {
            database.execute("CREATE TABLE product (sku varchar(40))");
            Guard guard = TestDatabase.warm(database.instance(), "product", "sku");
            database.execute("CHECKPOINT SYNC", "SHUTDOWN IMMEDIATELY");
            database.execute("INSERT INTO product VALUES ('reopened')");
            assertNeverAbsent(guard, "reopened");
        }
    }

    private Process startApplication() throws IOException {
        Process process = java(System.getProperty("java.class.path"), Application.class, url());
        assertThat(process.inputReader(UTF_8).lines().anyMatch("ready"::equals)).isTrue();
        return process;
    }

    private String h2Shell(String sql) throws Exception {
        Path h2Alone = Path.of(
                Shell.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Process shell = java(h2Alone.toString(), Shell.class, "-url", url(), "-user", "", "-password", "", "-sql", sql);
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        shell.waitFor();
        return output;
    }

    private static Process java(String classPath, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-cp", classPath, main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /** Stops its guards in a shutdown hook, as Spring Boot does, and later than H2's own hook closes the database. */
    static final class Application {
        public static void main(String[] arguments) throws Exception {
            TestDatabase database = new TestDatabase(arguments[0]);
            database.execute("CREATE TABLE product (sku varchar(40))");
            JdbcGuards instance = database.instance();
            TestDatabase.warm(instance, "product", "sku");
            database.execute("CHECKPOINT SYNC");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                LockSupport.parkNanos(200_000_000);
                instance.close();
            }));
            System.out.println("ready");
            Thread.sleep(60_000);
        }
    }
}
