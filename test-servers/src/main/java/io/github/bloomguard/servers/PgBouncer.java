package io.github.bloomguard.servers;

import static io.github.bloomguard.servers.ServerHome.HOST;

import java.nio.file.Path;
import java.util.List;

/** PgBouncer in transaction mode, in front of every database of a {@link PostgresServer}. */
public final class PgBouncer implements AutoCloseable {
    private final ServerHome home;

    private PgBouncer(ServerHome home) {
        this.home = home;
    }

    /** Starts one on a free loopback port, with further settings of the form {@code name=value}. */
    public static PgBouncer start(PostgresServer server, String... settings) {
        Path program = Programs.system("pgbouncer");
        ServerHome home = ServerHome.create("pgbouncer", "KILL");
        try {
            Path users = home.write(
                    "users.txt", "\"%s\" \"\"\n\"%s\" \"\"\n".formatted(PostgresServer.APP, PostgresServer.ADMIN));
            Path configuration = home.write("pgbouncer.ini", """
                    [databases]
                    * = host=%s port=%d
                    [pgbouncer]
                    listen_addr = %s
                    listen_port = %d
                    unix_socket_dir =
                    auth_type = trust
                    auth_file = %s
                    pool_mode = transaction
                    max_client_conn = 500
                    ignore_startup_parameters = extra_float_digits
                    %s
                    """.formatted(
                            HOST, server.port(), HOST, home.port(), users, String.join("\n", settings)));
            PgBouncer bouncer = new PgBouncer(home);
            home.start(program, List.of(configuration.toString()), bouncer.url("postgres", PostgresServer.ADMIN));
            return bouncer;
        } catch (RuntimeException e) {
            home.close();
            throw e;
        }
    }

    /** Returns a JDBC URL that carries the user and, as transaction mode requires, names no prepared statements. */
    public String url(String database, String user) {
        return PostgresServer.url(port(), database, user) + "&prepareThreshold=0";
    }

    public int port() {
        return home.port();
    }

    @Override
    public void close() {
        home.close();
    }
}
