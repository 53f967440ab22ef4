package io.github.bloomguard.servers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds installed programs. A missing one skips the test, except in CI, where a skip would hide that nothing ran. */
final class Programs {
    private Programs() {}

    static Path postgres(String name) {
        String chosen = System.getenv("POSTGRES_BIN");
        if (chosen != null && !chosen.isBlank()) {
            return find(name, Stream.of(Path.of(chosen).toAbsolutePath()), "POSTGRES_BIN is " + chosen);
        }
        return find(
                name,
                Stream.concat(newestDebianPostgres().stream(), path()),
                "install PostgreSQL 15 or later, or set POSTGRES_BIN to the folder of its programs");
    }

    static Path mysql(String name) {
        String chosen = System.getenv("MYSQL_BIN");
        return chosen == null || chosen.isBlank()
                ? system(name)
                : find(name, Stream.of(Path.of(chosen).toAbsolutePath()), "MYSQL_BIN is " + chosen);
    }

    static boolean isMariaDb() {
        String chosen = System.getenv("MYSQL_BIN");
        return chosen == null || chosen.isBlank() || Files.exists(Path.of(chosen, "mariadbd"));
    }

    static Path system(String name) {
        // Debian keeps daemons in /usr/sbin, which is not on an ordinary user's PATH.
        return find(name, Stream.concat(path(), Stream.of(Path.of("/usr/sbin"))), "install it on the PATH");
    }

    private static Path find(String name, Stream<Path> folders, String advice) {
        return folders.map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> missing("The program " + name + " was not found: " + advice));
    }

    private static RuntimeException missing(String message) {
        if (System.getenv("CI") != null) {
            return new IllegalStateException(message);
        }
        System.err.println("Skipped. " + message);
        return new TestAbortedException(message);
    }

    private static Optional<Path> newestDebianPostgres() {
        File[] versions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        return Arrays.stream(versions)
                .filter(version -> version.getName().matches("\\d+") && new File(version, "bin/initdb").exists())
                .max(Comparator.comparingInt(version -> Integer.parseInt(version.getName())))
                .map(version -> version.toPath().resolve("bin"));
    }

    private static Stream<Path> path() {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of);
    }
}
