package io.github.bloomguard.jdbc.internal.plugin;

import io.github.bloomguard.shaded.caffeine.Cache;
import io.github.bloomguard.shaded.caffeine.Caffeine;
import java.util.concurrent.atomic.AtomicLong;

/** What the {@link ResultShapes} of all lookups on one pool share. */
final class KnownShapes {
    private static final int MAX_SHAPES = 500;

    private final AtomicLong catalogVersion = new AtomicLong();
    private final Cache<ResultShape, ResultShape> shapes = Caffeine.newBuilder()
            .maximumSize(MAX_SHAPES)
            .executor(Runnable::run)
            .build();

    /** A shape holds only while this is what it was before its statement ran. */
    long catalogVersion() {
        return catalogVersion.get();
    }

    /** Forgets that any statement is valid. */
    void catalogMayHaveChanged() {
        catalogVersion.incrementAndGet();
    }

    /** A shape takes several kilobytes, so texts that differ only in their constants share one. */
    ResultShape shared(ResultShape shape) {
        return shapes.get(shape, first -> first);
    }
}
