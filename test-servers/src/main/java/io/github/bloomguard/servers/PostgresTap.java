package io.github.bloomguard.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback relay in front of a PostgreSQL server, which notes every statement that its clients have it execute. */
public final class PostgresTap implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final int serverPort;
    private final ServerSocket listener;
    private final List<String> statements = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "postgres-tap");
        thread.setDaemon(true);
        return thread;
    });

    public PostgresTap(PostgresServer server) {
        try {
            this.serverPort = server.port();
            this.listener = new ServerSocket(0, 50, LOOPBACK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::accept);
    }

    /** Sends a URL of the server through this relay, unencrypted. */
    public String url(String jdbcUrl) {
        return jdbcUrl.replaceFirst(":\\d+/", ":" + listener.getLocalPort() + "/")
                + "&sslmode=disable&gssEncMode=disable";
    }

    /** Returns the statements since the last call, BEGIN and COMMIT included. Each is noted before the server gets it. */
    public synchronized List<String> takeStatements() {
        List<String> taken = List.copyOf(statements);
        statements.clear();
        return taken;
    }

    /** Stops taking connections. Those that are open end with their clients. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.shutdown();
    }

    private synchronized void note(String sql) {
        statements.add(sql);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                threads.execute(() -> relay(client));
            } catch (IOException closed) {
                // The loop ends.
            }
        }
    }

    private void relay(Socket client) {
        try (client;
                Socket server = new Socket(LOOPBACK, serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            threads.execute(() -> {
                try (client) {
                    server.getInputStream().transferTo(client.getOutputStream());
                } catch (IOException ended) {
                    // Either side has gone.
                }
            });
            forward(
                    new DataInputStream(new BufferedInputStream(client.getInputStream())),
                    new DataOutputStream(new BufferedOutputStream(server.getOutputStream())));
        } catch (IOException ended) {
            // Either side has gone.
        }
    }

    /** The first message has no type byte. A statement is a simple query, or the binding of a parsed one. */
    private void forward(DataInputStream in, DataOutputStream out) throws IOException {
        Map<String, String> parsed = new HashMap<>();
        for (int type = 0; type >= 0; type = in.read()) {
            int length = in.readInt();
            byte[] body = in.readNBytes(length - Integer.BYTES);
            if (type == 'Q' || type == 'P' || type == 'B') {
                String[] texts = new String(body, UTF_8).split("\0", 3);
                if (type == 'P') {
                    parsed.put(texts[0], texts[1]);
                } else {
                    note(type == 'Q' ? texts[0] : parsed.getOrDefault(texts[1], ""));
                }
            }
            if (type != 0) {
                out.write(type);
            }
            out.writeInt(length);
            out.write(body);
            if (in.available() == 0) {
                out.flush();
            }
        }
    }
}
