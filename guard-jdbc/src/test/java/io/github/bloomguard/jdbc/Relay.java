package io.github.bloomguard.jdbc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The network between instances and their server: a loopback TCP relay that can be cut, silenced and redirected. */
public final class Relay implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private int serverPort;
    private boolean refusing;
    private boolean silent;
    private int swallowed;

    public Relay(int serverPort) throws IOException {
        this.serverPort = serverPort;
        threads.execute(this::accept);
    }

    /** Sends a URL of the server through this relay. */
    public String url(String jdbcUrl) {
        return jdbcUrl.replaceFirst(":\\d+/", ":" + listener.getLocalPort() + "/");
    }

    /** Closes every connection, and each new one. */
    public synchronized void cut() {
        refusing = true;
        links.forEach(Link::close);
    }

    /** Drops all traffic and tells neither side. A connection that this has touched never works again. */
    public synchronized void blackHole() {
        silent = true;
        links.forEach(link -> link.silent = true);
    }

    /** How many connections were opened into the black hole. */
    public synchronized int swallowedConnections() {
        return swallowed;
    }

    /** Lets new connections reach the server on this port. */
    public synchronized void leadTo(int port) {
        serverPort = port;
        refusing = false;
        silent = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdown();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                open(listener.accept());
            } catch (IOException closed) {
                // The loop's condition tells whether the listener or only one client is gone.
            }
        }
    }

    private synchronized void open(Socket client) throws IOException {
        if (refusing) {
            client.close();
            return;
        }
        swallowed += silent ? 1 : 0;
        Link link = new Link(client, silent);
        try {
            link.connect();
        } catch (IOException serverDown) {
            link.close();
        }
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean silent;

        Link(Socket client, boolean silent) {
            this.client = client;
            this.silent = silent;
        }

        void connect() throws IOException {
            links.add(this);
            server.connect(new InetSocketAddress(LOOPBACK, serverPort));
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            threads.execute(() -> pump(client, server));
            threads.execute(() -> pump(server, client));
        }

        private void pump(Socket from, Socket to) {
            byte[] buffer = new byte[16_384];
            try {
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    if (!silent) {
                        to.getOutputStream().write(buffer, 0, count);
                    }
                }
            } catch (IOException reset) {
                // A reset ends the link just as an orderly close does.
            }
            if (!silent) {
                close();
            }
        }

        void close() {
            links.remove(this);
            try (client;
                    server) {
                // Closes both, even if one fails.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
