package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.GuardException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Turns the property into a directory that is known to take files, since a snapshot is first written much later. */
final class SnapshotDirectory {
    private SnapshotDirectory() {}

    /** Creates the directory if need be. A blank value means none. */
    static @Nullable Path prepare(String guard, String value) {
        if (value.isBlank()) {
            return null;
        }
        String problem = "The snapshot-directory '" + value + "' of " + guard + " cannot be used: ";
        if (value.strip().matches("(~|file:|classpath:|[\"']).*")) {
            throw new GuardException(problem + "give a plain path, with no quotes or prefix, and ${user.home} for ~.");
        }
        try {
            Path directory = Files.createDirectories(Path.of(value.strip()).toAbsolutePath());
            Files.delete(Files.createTempFile(directory, "bloom-guard", ".probe"));
            return directory;
        } catch (FileAlreadyExistsException e) {
            throw new GuardException(problem + e.getFile() + " is not a directory.");
        } catch (IOException | InvalidPathException e) {
            throw new GuardException(problem + e);
        }
    }
}
