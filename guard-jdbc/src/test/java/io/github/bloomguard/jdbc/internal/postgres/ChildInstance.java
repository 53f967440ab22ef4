package io.github.bloomguard.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Verdict;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;

/** An instance in a JVM of its own, which can be frozen as a long collection or a paused machine would freeze it. */
final class ChildInstance implements AutoCloseable {
    private static final String AWAIT_LEASE = "await a lease";
    private static final String REPLY = "reply: ";

    private final Process process;
    private final PrintWriter requests;
    private final BufferedReader output;

    ChildInstance(String url) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        process = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        getClass().getName(),
                        url)
                .redirectErrorStream(true)
                .start();
        requests = new PrintWriter(process.outputWriter(UTF_8), true);
        output = process.inputReader(UTF_8);
    }

    /** Answers one request a line, until the parent is gone. */
    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (Deployment deployment = new Deployment(arguments[0], 1)) {
            for (String request = requests.readLine(); request != null; request = requests.readLine()) {
                if (request.equals(AWAIT_LEASE)) {
                    deployment.awaitLeases();
                    System.out.println(REPLY);
                } else {
                    System.out.println(REPLY + deployment.verdicts(request).get(0));
                }
            }
        }
    }

    void awaitLease() throws IOException {
        requests.println(AWAIT_LEASE);
        reply();
    }

    void freeze() throws Exception {
        signal("STOP");
    }

    /** Thaws it with a lookup already waiting, and returns the verdict. */
    Verdict thawAndCheck(String key) throws Exception {
        requests.println(key);
        signal("CONT");
        return Verdict.valueOf(reply());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void signal(String name) throws Exception {
        Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).isZero();
    }

    private String reply() throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(REPLY)) {
                return line.substring(REPLY.length());
            }
            System.out.println("child: " + line);
        }
        throw new IOException("The child instance has ended");
    }
}
