package io.github.bloomguard.redis.internal;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that this instance has read from the journal, in segments that link forward only. Whoever holds a segment sees
 * every key from there on, and the segments that nobody holds are garbage.
 */
final class RecentKeys {
    private static final int BYTES_PER_KEY = 80;

    private Segment last = new Segment(0);
    private volatile long bytes;

    static final class Segment {
        private final Set<Object> keys = ConcurrentHashMap.newKeySet();
        private final long bytesBefore;
        private volatile @Nullable Segment next;

        /** Once known, a transaction number above those of all its keys. */
        private volatile long high = Long.MAX_VALUE;

        private Segment(long bytesBefore) {
            this.bytesBefore = bytesBefore;
        }

        /** Looks here and in all later segments. */
        boolean leadsTo(Object key) {
            Object wanted = widened(key);
            for (Segment segment = this; segment != null; segment = segment.next) {
                if (segment.keys.contains(wanted)) {
                    return true;
                }
            }
            return false;
        }

        Stream<Object> keysOnward() {
            return Stream.iterate(this, Objects::nonNull, segment -> segment.next)
                    .flatMap(segment -> segment.keys.stream());
        }

        /** Records that the keys from here up to a later segment are all of transactions below a number. */
        void bound(Segment end, long transaction) {
            for (Segment segment = this; segment != end && segment != null; segment = segment.next) {
                segment.high = Math.min(segment.high, transaction);
            }
        }

        long high() {
            return high;
        }

        /** Only for a segment that has a bound, and so is not the last. */
        Segment next() {
            return Objects.requireNonNull(next);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    synchronized void add(Object key) {
        if (last.keys.add(widened(key))) {
            bytes += BYTES_PER_KEY + (key instanceof String text ? text.length() : 0);
        }
    }

    /** Returns a segment that holds no key reported before this call, and leads to all that are reported after. */
    synchronized Segment cut() {
        if (!last.keys.isEmpty()) {
            Segment next = new Segment(bytes);
            last.next = next;
            last = next;
        }
        return last;
    }

    /** Returns roughly the memory that holding a segment takes. */
    long bytesFrom(Segment first) {
        return bytes - first.bytesBefore;
    }

    private static Object widened(Object key) {
        return key instanceof Number number ? (Object) number.longValue() : key;
    }
}
