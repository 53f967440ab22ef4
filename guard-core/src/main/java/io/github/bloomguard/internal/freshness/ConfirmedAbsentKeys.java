package io.github.bloomguard.internal.freshness;

import io.github.bloomguard.shaded.caffeine.Cache;
import io.github.bloomguard.shaded.caffeine.Caffeine;
import io.github.bloomguard.spi.ChangeFeed;
import io.github.bloomguard.spi.Comparison;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers false positives that a query has confirmed absent, so that one repeated key cannot keep reaching the table.
 */
public final class ConfirmedAbsentKeys {

    /*
     * A key that finds nothing becomes a suspect. If it finds nothing again, the table is asked, and a suspect that no row
     * equals is absent from then on. A write removes all suspects with its canonical key, confirmed or not, so a probe
     * that a write overtakes marks an object which nobody can reach any more.
     *
     * That covers writes reported after the suspect was listed. One reported before may be uncommitted, so the suspect
     * then notes the writers that are open, and is probed only once they have ended.
     *
     * A probe runs in the background, at any time after that. Both arguments hold however late it is, since it asks about
     * a copy of the key and sees every row committed before it starts.
     *
     * The canonical key is looser than the database, so a probe speaks only for its own spelling and comparison.
     */

    private static final int MAX_KEYS = 10_000;
    private static final int MAX_SPELLINGS = 4;
    private static final int MAX_LENGTH = 256;

    /** A row that the method does not find, such as a soft-deleted one, is not probed again for this long. */
    private static final long PROBE_INTERVAL = TimeUnit.SECONDS.toNanos(10);

    private static final class Suspect {
        final Object spelling;
        final Comparison comparison;
        final AtomicBoolean queued = new AtomicBoolean();
        volatile BooleanSupplier earlierWritersEnded = () -> false;
        volatile long probeAt;
        volatile boolean absent;

        Suspect(Object spelling, Comparison comparison, long now) {
            this.probeAt = now;
            this.spelling = spelling;
            this.comparison = comparison;
        }

        boolean isDue(long now) {
            return !absent && !queued.get() && now - probeAt >= 0 && earlierWritersEnded.getAsBoolean();
        }
    }

    private final Cache<Object, List<Suspect>> suspects =
            Caffeine.newBuilder().maximumSize(MAX_KEYS).executor(Runnable::run).build();
    private final ProbeQueue probes;
    private final LongSupplier clock;

    /** The clock gives monotonic nanoseconds. */
    public ConfirmedAbsentKeys(ProbeQueue probes, LongSupplier clock) {
        this.probes = probes;
        this.clock = clock;
    }

    public boolean isAbsent(Object canonical, Object key, Comparison comparison) {
        Suspect suspect = find(canonical, key, comparison);
        return suspect != null && suspect.absent;
    }

    public void written(Object canonical) {
        suspects.invalidate(widened(canonical));
    }

    public void foundNothing(Object canonical, Object key, Comparison comparison, ChangeFeed feed) {
        Suspect known = find(canonical, key, comparison);
        if (known != null) {
            if (known.isDue(clock.getAsLong()) && known.queued.compareAndSet(false, true)) {
                Object copy = copyOf(key);
                probes.offer(() -> probe(known, copy), () -> known.queued.set(false));
            }
            return;
        }
        Object spelling = spelling(key);
        if (spelling != null) {
            Suspect suspect = new Suspect(spelling, comparison, clock.getAsLong());
            suspects.asMap().merge(widened(canonical), List.of(suspect), ConfirmedAbsentKeys::joined);
            suspect.earlierWritersEnded = feed.earlierWritersEnded();
        }
    }

    private boolean probe(Suspect suspect, Object key) throws Exception {
        try {
            suspect.absent = !suspect.comparison.findsRow(key);
            return suspect.absent;
        } finally {
            suspect.probeAt = clock.getAsLong() + PROBE_INTERVAL;
        }
    }

    /** The caller may use its array, date or list for another key as soon as its lookup has returned. */
    @SuppressWarnings("JavaUtilDate")
    private static Object copyOf(Object key) {
        if (key instanceof List<?> parts) {
            return parts.stream().map(ConfirmedAbsentKeys::copyOf).toList();
        }
        if (key instanceof byte[] bytes) {
            return bytes.clone();
        }
        return key instanceof Date date ? date.clone() : key;
    }

    private @Nullable Suspect find(Object canonical, Object key, Comparison comparison) {
        List<Suspect> alike = suspects.getIfPresent(widened(canonical));
        if (alike == null) {
            return null;
        }
        Object spelling = spelling(key);
        for (Suspect suspect : alike) {
            if (suspect.comparison.equals(comparison) && suspect.spelling.equals(spelling)) {
                return suspect;
            }
        }
        return null;
    }

    private static List<Suspect> joined(List<Suspect> earlier, List<Suspect> latest) {
        List<Suspect> all = new ArrayList<>(earlier.subList(earlier.size() < MAX_SPELLINGS ? 0 : 1, earlier.size()));
        all.addAll(latest);
        return all;
    }

    /** The same number must be the same map key, whatever its width. */
    private static Object widened(Object canonical) {
        return canonical instanceof Number number && !(canonical instanceof Long)
                ? (Object) number.longValue()
                : canonical;
    }

    /** A copy that the caller cannot change, or null if the key is too long to keep. */
    @SuppressWarnings("JavaUtilDate")
    private static @Nullable Object spelling(Object key) {
        if (key instanceof List<?> parts) {
            List<@Nullable Object> copy = new ArrayList<>();
            parts.forEach(part -> copy.add(spelling(part)));
            return copy.contains(null) ? null : copy;
        }
        if (key instanceof byte[] bytes) {
            return bytes.length > MAX_LENGTH ? null : ByteBuffer.wrap(bytes.clone());
        }
        if (key instanceof Date date) {
            return List.of(date.getClass(), date.clone());
        }
        boolean unbounded = key instanceof String || key instanceof BigDecimal || key instanceof BigInteger;
        return unbounded && key.toString().length() > MAX_LENGTH ? null : key;
    }
}
