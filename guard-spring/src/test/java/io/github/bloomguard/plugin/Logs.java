package io.github.bloomguard.plugin;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The warnings of one logger, for as long as this is open. */
final class Logs implements AutoCloseable {
    final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Logger logger;

    Logs(Class<?> source) {
        logger = Logger.getLogger(source.getName());
        logger.setLevel(Level.WARNING);
        logger.setFilter(line -> line.getLevel().equals(Level.WARNING) && !warnings.add(line.getMessage()));
    }

    @Override
    public void close() {
        logger.setFilter(null);
        logger.setLevel(null);
    }
}
