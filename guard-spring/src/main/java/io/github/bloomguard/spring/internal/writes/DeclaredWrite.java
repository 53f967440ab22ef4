package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.jdbc.internal.writes.Writer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reports the calls of one {@code @BloomWrite} method to one guard. */
final class DeclaredWrite {
    private final String method;
    private final WrittenKey key;
    private final ApplicationFeed feed;

    /** Whether the method may settle its key while it runs, as when a generated id is put into its argument. */
    private final boolean late;

    private final boolean usesResult;

    DeclaredWrite(String method, WrittenKey key, ApplicationFeed feed) {
        this.method = method;
        this.key = key;
        this.feed = feed;
        this.usesResult = key.usesResult();
        this.late = usesResult
                || key.mayChange()
                || IntStream.range(0, feed.key().columns().size()).anyMatch(feed::mayBeFilled);
    }

    ApplicationFeed feed() {
        return feed;
    }

    /** Reports the keys that the arguments give before the call. */
    void before(Writer writer, @Nullable Object[] arguments) {
        List<List<@Nullable Object>> keys = usesResult ? null : read(arguments, null);
        if (late || keys == null || keys.stream().anyMatch(values -> values.contains(null))) {
            writer.hold(feed);
        }
        if (keys != null) {
            keys.forEach(values -> writer.wrote(feed, values));
        }
    }

    /** A call that failed may have written all the same. */
    void after(Writer writer, @Nullable Object[] arguments, @Nullable Object result, boolean failed) {
        List<List<@Nullable Object>> keys = failed && usesResult ? null : read(arguments, result);
        if (keys == null) {
            writer.missed(feed, "the key of @BloomWrite on " + method + " could not be worked out");
            return;
        }
        for (List<@Nullable Object> values : keys) {
            for (int part = 0; part < values.size(); part++) {
                if ((values.get(part) == null && feed.mayBeFilled(part)) || feed.generatesFor(part, values.get(part))) {
                    values.set(part, WrittenRow.UNKNOWN);
                }
            }
            writer.wrote(feed, values);
        }
    }

    private @Nullable List<List<@Nullable Object>> read(@Nullable Object[] arguments, @Nullable Object result) {
        try {
            return key.read(arguments, result);
        } catch (RuntimeException e) {
            // Its message may hold a key.
            return null;
        }
    }
}
