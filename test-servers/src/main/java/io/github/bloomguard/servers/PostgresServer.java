package io.github.bloomguard.servers;

import static io.github.bloomguard.servers.ServerHome.HOST;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server of a test's own, on a free loopback port and in a temporary folder. Every role logs in without a
 * password. The programs come from {@code POSTGRES_BIN}, else Debian's newest version, else the {@code PATH}.
 */
public final class PostgresServer implements AutoCloseable {
    /** The login role that owns the databases. It is no superuser. */
    public static final String APP = "app";

    /** The superuser. */
    public static final String ADMIN = "postgres";

    private static final List<String> DEFAULTS = List.of(
            "listen_addresses=" + HOST,
            "unix_socket_directories=",
            "max_connections=300",
            "max_prepared_transactions=10",
            "wal_level=logical",
            // Keeps shared memory in the folder, so that a killed server leaves none behind in /dev/shm.
            "dynamic_shared_memory_type=mmap");
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static @Nullable PostgresServer shared;

    private final ServerHome home = ServerHome.create("postgres", "INT");
    private final List<String> settings;

    private PostgresServer(List<String> settings) {
        this.settings = settings;
    }

    /** Returns this JVM's one server, with fsync off. It ends with the JVM: do not stop or close it. */
    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = start("fsync=off");
        }
        return shared;
    }

    /** Starts a new server with settings of the form {@code name=value}. */
    public static PostgresServer start(String... settings) {
        Path initdb = Programs.postgres("initdb");
        PostgresServer started = launch(
                List.of(settings),
                server -> server.home.runAsOwner(
                        initdb, "-D", server.data(), "-U", ADMIN, "-A", "trust", "-E", "UTF8", "--no-locale", "-N"));
        started.execute("CREATE ROLE " + APP + " LOGIN");
        return started;
    }

    /** Starts a streaming standby of this server, with the same settings. */
    public PostgresServer startStandby() {
        String source = "host=" + HOST + " port=" + port() + " user=" + ADMIN;
        return launch(
                settings,
                standby -> standby.home.runAsOwner(
                        Programs.postgres("pg_basebackup"), "-d", source, "-D", standby.data(), "-R", "-N", "-cfast"));
    }

    /** Turns this standby into a primary, and waits until it takes writes. */
    public void promote() {
        home.runAsOwner(Programs.postgres("pg_ctl"), "promote", "-w", "-D", data());
    }

    /** Stops this server, and starts another from a copy of its files. This one stays stopped. */
    public PostgresServer startColdCopy() {
        stop();
        return launch(settings, copy -> copy.home.runAsOwner(Programs.system("cp"), "-a", data(), copy.data()));
    }

    /** Creates an empty database owned by {@link #APP}, and returns a JDBC URL that logs in as that role. */
    public String createDatabase() {
        String name = "test_" + DATABASES.incrementAndGet();
        execute("CREATE DATABASE " + name + " OWNER " + APP);
        return url(name, APP);
    }

    /** Does what a guard's log asks of a superuser, in a database that has schema {@code bloom_guard}. */
    public void allowLeases(String jdbcUrl) {
        execute(adminUrl(jdbcUrl), "DO $$ BEGIN EXECUTE bloom_guard.event_triggers_sql(); END $$");
    }

    /** Returns a JDBC URL that carries the user. Further parameters follow an ampersand. */
    public String url(String database, String user) {
        return url(port(), database, user);
    }

    /** Returns the URL of the same database on this server, as the superuser. */
    public String adminUrl(String jdbcUrl) {
        return url(database(jdbcUrl), ADMIN);
    }

    /** Returns the name of the database in a JDBC URL. */
    public static String database(String jdbcUrl) {
        return URI.create(jdbcUrl.substring("jdbc:".length())).getPath().substring(1);
    }

    public int port() {
        return home.port();
    }

    /**
     * Runs psql, pg_dump, pg_restore or the like against a URL's database as its user, and returns the standard output.
     * Paths among the arguments must be absolute.
     *
     * @throws IllegalStateException with the program's messages, if it fails
     */
    public String client(String program, String jdbcUrl, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Programs.postgres(program).toString());
        command.add("--dbname=" + jdbcUrl.substring("jdbc:".length()));
        command.addAll(List.of(arguments));
        return home.run(command);
    }

    /** Sends SIGKILL to the postmaster and its children. */
    public void kill() {
        home.kill();
    }

    /** Shuts down cleanly, ending every session. The files stay. */
    public void stop() {
        home.stop();
    }

    /** Stops the server if it runs, then starts it on the same port and waits until it takes connections. */
    public void restart() {
        stop();
        List<String> arguments = new ArrayList<>(List.of("-D", data(), "-p", Integer.toString(port())));
        Stream.concat(DEFAULTS.stream(), settings.stream()).forEach(setting -> arguments.add("--" + setting));
        home.start(Programs.postgres("postgres"), arguments, url("postgres", ADMIN));
    }

    /** Stops the server and deletes its files. */
    @Override
    public void close() {
        home.close();
    }

    static String url(int port, String database, String user) {
        return "jdbc:postgresql://" + HOST + ":" + port + "/" + database + "?user=" + user;
    }

    private static PostgresServer launch(List<String> settings, Consumer<PostgresServer> makeFiles) {
        PostgresServer server = new PostgresServer(settings);
        try {
            makeFiles.accept(server);
            server.restart();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private String data() {
        return home.resolve("data").toString();
    }

    private void execute(String sql) {
        execute(url("postgres", ADMIN), sql);
    }

    private static void execute(String url, String sql) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql + " failed", e);
        }
    }
}
