package io.github.bloomguard.benchmarks.cost;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback relay that holds all bytes back for a fixed time in each direction, as distance does. */
final class SlowRelay implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
    private final int serverPort;
    private final long delayNanos;

    SlowRelay(int serverPort, Duration delay) throws IOException {
        this.serverPort = serverPort;
        delayNanos = delay.toNanos();
        daemon(this::accept).start();
    }

    int port() {
        return listener.getLocalPort();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                Socket server = new Socket(LOOPBACK, serverPort);
                daemon(() -> forward(client, server)).start();
                daemon(() -> forward(server, client)).start();
            } catch (IOException closed) {
                // The loop ends.
            }
        }
    }

    /** Another thread writes, so that bytes which follow closely are not delayed twice. */
    private void forward(Socket from, Socket to) {
        ExecutorService writer = Executors.newSingleThreadExecutor(SlowRelay::daemon);
        try {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[1 << 16];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                long due = System.nanoTime() + delayNanos;
                byte[] bytes = Arrays.copyOf(buffer, length);
                writer.execute(() -> deliver(to, bytes, due));
            }
        } catch (IOException ended) {
            // Either side has gone.
        } finally {
            writer.execute(() -> hangUp(to));
            writer.shutdown();
        }
    }

    private static void deliver(Socket to, byte[] bytes, long due) {
        Client.sleepUntil(due);
        try {
            to.getOutputStream().write(bytes);
        } catch (IOException ended) {
            hangUp(to);
        }
    }

    private static void hangUp(Socket socket) {
        try {
            socket.close();
        } catch (IOException ended) {
            // It is of no more use either way.
        }
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "slow-relay");
        thread.setDaemon(true);
        return thread;
    }

    /** Stops taking connections. Those that are open end with their clients. */
    @Override
    public void close() throws IOException {
        listener.close();
    }
}
