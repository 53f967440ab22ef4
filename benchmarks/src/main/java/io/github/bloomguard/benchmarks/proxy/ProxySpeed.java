package io.github.bloomguard.benchmarks.proxy;

import io.github.bloomguard.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;

/** Runs a {@link Heat} on each database. */
public final class ProxySpeed {
    private ProxySpeed() {}

    public static void run() throws IOException, InterruptedException {
        System.out.println("Nanoseconds a call on one thread. In brackets: the bytes it allocates.");
        System.out.println(
                "| database   | method     | bare proxy    | rejected      | cache hit     | guarded hit   | rejected / hit |");
        heat("H2", "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1;USER=sa");
        try (PostgresServer server = PostgresServer.start()) {
            // An install by the superuser brings the event triggers that leases need.
            heat("PostgreSQL", server.adminUrl(server.createDatabase()));
        }
    }

    private static void heat(String database, String url) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms1g",
                        "-Xmx1g",
                        "-XX:+AlwaysPreTouch",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Heat.class.getName(),
                        database,
                        url)
                .inheritIO()
                .start();
        if (process.waitFor() != 0) {
            throw new IOException("Timing " + database + " failed with exit code " + process.exitValue());
        }
    }
}
