package io.github.bloomguard.jdbc.internal.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The scripts of the guard-migrations jar. */
public final class Scripts {
    public static final String NAME = "beforeMigrate__bloom_guard.sql";

    private Scripts() {}

    /** Reads the script of a Flyway location. */
    public static String read(String location) {
        try (InputStream script = Scripts.class.getResourceAsStream('/' + location + '/' + NAME)) {
            byte[] bytes = Objects.requireNonNull(script, "guard-migrations is not on the class path")
                    .readAllBytes();
            return new String(bytes, UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
