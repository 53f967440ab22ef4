package io.github.bloomguard.benchmarks.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;

/**
 * One keep-alive connection to the shop. It shares the cores with what it measures, so it does far less than the JDK's
 * clients: it checks the status and skips the body.
 */
final class Line implements AutoCloseable {
    private static final String LENGTH = "Content-Length: ";

    private final Socket socket;
    private final BufferedReader in;

    Line(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(10_000);
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    void lookUp(String sku, int expectedStatus) throws IOException {
        String request = "GET /api/products/" + sku + " HTTP/1.1\r\nHost: " + Shop.HOST + "\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));
        String status = readLine();
        if (!status.startsWith("HTTP/1.1 " + expectedStatus)) {
            throw new IllegalStateException("Expected " + expectedStatus + " for " + sku + ", but got " + status);
        }
        int length = -1;
        for (String header = readLine(); !header.isEmpty(); header = readLine()) {
            if (header.startsWith(LENGTH)) {
                length = Integer.parseInt(header.substring(LENGTH.length()));
            }
        }
        if (length >= 0) {
            skip(length);
            return;
        }
        do {
            length = Integer.parseInt(readLine(), 16);
            skip(length + "\r\n".length());
        } while (length > 0);
    }

    private String readLine() throws IOException {
        String line = in.readLine();
        if (line == null) {
            throw new EOFException("The shop closed the connection");
        }
        return line;
    }

    private void skip(int length) throws IOException {
        if (in.skip(length) < length) {
            throw new EOFException("The shop's answer was cut short");
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
