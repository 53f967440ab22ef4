package io.github.bloomguard.servers;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/** A loopback relay in front of a MySQL or MariaDB server, which notes every statement that its clients have it execute. */
public final class MySqlTap implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int HEADER = 4;

    private record Sent(int connection, String sql) {}

    private final int serverPort;
    private final ServerSocket listener;
    private final List<Sent> statements = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "mysql-tap");
        thread.setDaemon(true);
        return thread;
    });

    public MySqlTap(MySqlServer server) {
        try {
            this.serverPort = server.port();
            this.listener = new ServerSocket(0, 50, LOOPBACK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::accept);
    }

    /** Sends a URL of the server through this relay. It must ask for neither encryption nor compression. */
    public String url(String jdbcUrl) {
        return jdbcUrl.replaceFirst(":\\d+/", ":" + listener.getLocalPort() + "/");
    }

    /** Returns the statements since the last call, SET and COMMIT included. Each is noted before the server gets it. */
    public List<String> takeStatements() {
        return take().stream().map(Sent::sql).toList();
    }

    /** Likewise, but drops those of all connections save the one with this {@code CONNECTION_ID()}. */
    public List<String> takeStatementsOf(int connection) {
        return take().stream()
                .filter(sent -> sent.connection == connection)
                .map(Sent::sql)
                .toList();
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

    private synchronized List<Sent> take() {
        List<Sent> taken = List.copyOf(statements);
        statements.clear();
        return taken;
    }

    private synchronized void note(Sent statement) {
        statements.add(statement);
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
            Conversation conversation = new Conversation();
            threads.execute(() -> forward(server, client, conversation::reply));
            forward(client, server, conversation::request);
        } catch (IOException ended) {
            // Either side has gone.
        }
    }

    /** A packet is three bytes of length, its number within its exchange, and its body. */
    private static void forward(Socket from, Socket to, BiConsumer<Byte, byte[]> reader) {
        try (to) {
            InputStream in = new BufferedInputStream(from.getInputStream());
            OutputStream out = new BufferedOutputStream(to.getOutputStream());
            for (byte[] header = in.readNBytes(HEADER); header.length == HEADER; header = in.readNBytes(HEADER)) {
                byte[] body = in.readNBytes(intAt(header, 0) & 0xFFFFFF);
                if (body.length > 0) {
                    reader.accept(header[3], body);
                }
                out.write(header);
                out.write(body);
                if (in.available() == 0) {
                    out.flush();
                }
            }
        } catch (IOException ended) {
            // Either side has gone.
        }
    }

    private static int intAt(byte[] bytes, int index) {
        return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(index);
    }

    /** What one connection has said so far. */
    private final class Conversation {
        private static final byte INIT_DB = 0x02;
        private static final byte QUERY = 0x03;
        private static final byte PREPARE = 0x16;
        private static final byte EXECUTE = 0x17;
        private static final byte EXECUTE_BATCH = (byte) 0xFA;
        private static final byte GREETING = 10;
        private static final byte ERROR = (byte) 0xFF;
        private static final int PREPARED_LENGTH = 12;

        /** MariaDB's driver executes a statement under this id before it has heard the real one. */
        private static final int LATEST = -1;

        private final Map<Integer, String> prepared = new HashMap<>();
        private final Queue<String> preparing = new ArrayDeque<>();
        private int id;

        synchronized void request(byte number, byte[] body) {
            if (number != 0) {
                return;
            }
            switch (body[0]) {
                case INIT_DB -> note(new Sent(id, "USE " + text(body, 1)));
                // To MySQL, an empty list of attributes precedes the text.
                case QUERY -> note(new Sent(id, text(body, body.length > 2 && body[1] == 0 ? 3 : 1)));
                case EXECUTE, EXECUTE_BATCH -> note(new Sent(id, prepared.getOrDefault(intAt(body, 1), "")));
                case PREPARE -> {
                    preparing.add(text(body, 1));
                    prepared.put(LATEST, text(body, 1));
                }
                default -> {}
            }
        }

        synchronized void reply(byte number, byte[] body) {
            if (id == 0 && body[0] == GREETING) {
                int versionEnd = 1;
                while (body[versionEnd] != 0) {
                    versionEnd++;
                }
                id = intAt(body, versionEnd + 1);
            } else if (number == 1 && body[0] == ERROR) {
                preparing.poll();
            } else if (number == 1 && body[0] == 0 && body.length >= PREPARED_LENGTH && !preparing.isEmpty()) {
                prepared.put(intAt(body, 1), preparing.remove());
            }
        }

        private static String text(byte[] body, int from) {
            return new String(body, from, body.length - from, UTF_8);
        }
    }
}
