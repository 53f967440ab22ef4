package io.github.bloomguard;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.github.bloomguard.filter.FilterFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A guard's filter on disk, with the feed's position up to which it is whole.
 *
 * <p>It is a {@link FilterFile} whose note has these lines: the snapshot's version, the filter's kind and target rate, the capacity, the
 * keys, the estimate's bias, and the position.
 */
final class Snapshots {
    private static final System.Logger LOG = System.getLogger(Guard.class.getName());
    private static final String VERSION = "snapshot 1";
    private static final int LINES = 6;
    private static final String PART = ".part";

    private final String name;
    private final GuardSettings settings;
    private final Path directory;
    private final Path file;
    private volatile @Nullable String trouble;

    Snapshots(String name, GuardSettings settings, Path directory) {
        this.name = name;
        this.settings = settings;
        this.directory = directory;
        this.file = directory.resolve(URLEncoder.encode(name, UTF_8).replace("*", "%2A") + ".snapshot");
    }

    /** Why the latest save failed, or null. */
    @Nullable
    String trouble() {
        return trouble;
    }

    /** Saves the serving filter, if there is one and the feed has a position for it. Never throws. */
    synchronized void save(Generations generations, ChangeFeed feed) {
        Generation serving = generations.serving();
        if (serving == null) {
            return;
        }
        serving.removals().hold();
        try {
            Position position = feed.position();
            // The position is this filter's only if the filter was trusted both before and after it was read.
            if (position != null && generations.serving() == serving && serving.isInOnePiece()) {
                write(serving, position);
            }
        } finally {
            serving.removals().apply();
        }
    }

    /** Replaces the file in one step, so that a crash or a full disk leaves the former one whole. */
    private void write(Generation generation, Position position) {
        String note = String.join(
                "\n",
                VERSION,
                madeFor(),
                Long.toString(generation.allotment().capacity()),
                Long.toString(generation.keys()),
                Long.toString(generation.bias()),
                position.toString());
        try {
            Files.createDirectories(directory);
            deleteParts();
            // A temporary file can be read by its owner alone.
            Path part = Files.createTempFile(directory, file.getFileName() + ".", PART);
            try {
                try (FileOutputStream out = new FileOutputStream(part.toFile())) {
                    FilterFile.write(generation.filter(), note, new BufferedOutputStream(out));
                    out.getFD().sync();
                }
                Files.move(part, file, ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(part);
            }
            trouble = null;
        } catch (IOException | RuntimeException e) {
            if (trouble == null) {
                LOG.log(WARNING, () -> name + " could not write its snapshot " + file + ": " + e);
            }
            trouble = "its snapshot cannot be written: " + e;
        }
    }

    /** Loads the file and rewinds the feed to it. Returns null if there is none that could be used. */
    @Nullable
    Generation load(ChangeFeed feed) {
        if (!Files.exists(file)) {
            return null;
        }
        Allotment allotment = null;
        try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()))) {
            FilterFile stored = FilterFile.open(in);
            String[] note = stored.note().split("\n", LINES);
            require(note.length == LINES && note[0].equals(VERSION), "It is of another version");
            require(note[1].equals(madeFor()), "It was made for another filter or rate");
            require(stored.bytes() <= Files.size(file), "It is cut short");
            allotment = new Allotment(settings, Long.parseLong(note[2]), 0);
            require(allotment.isShort() || stored.bytes() >= allotment.bytes(), "It was made with less memory");
            Generation loaded = new Generation(stored.read(allotment.bytes()), allotment);
            loaded.count(Long.parseLong(note[3]));
            loaded.setBias(Long.parseLong(note[4]));
            require(
                    feed.rewind(Position.parse(note[5])),
                    "It is of another database or table, or the server has restarted since");
            allotment = null;
            return loaded;
        } catch (IOException | RuntimeException e) {
            setAside(String.valueOf(e.getMessage()));
            return null;
        } finally {
            if (allotment != null) {
                allotment.giveBack();
            }
        }
    }

    void setAside(String why) {
        LOG.log(INFO, () -> name + " sets its snapshot " + file + " aside and scans the table. " + why);
        try {
            Files.move(file, directory.resolve(file.getFileName() + ".unused"), ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.log(WARNING, () -> name + " could not rename " + file + ": " + e);
        }
    }

    private String madeFor() {
        return settings.filter() + " " + settings.falsePositiveRate();
    }

    /** Removes what a killed process left. */
    private void deleteParts() throws IOException {
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(directory, file.getFileName() + ".*" + PART)) {
            for (Path part : parts) {
                Files.deleteIfExists(part);
            }
        }
    }

    private static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }
}
