package io.github.bloomguard.filter;

/** The filters of a fixed size. */
public enum FilterKind {
    /** The smallest and fastest. Keys never leave. */
    BLOOM {
        @Override
        public Filter create(long capacity, double falsePositiveRate) {
            return Filter.bloom(capacity, falsePositiveRate);
        }

        @Override
        public long bytes(long capacity, double falsePositiveRate) {
            return BloomLayout.bytes(capacity, falsePositiveRate);
        }
    },

    /** A {@link DeletingFilter} with a small counter in place of each bit. */
    COUNTING {
        @Override
        public Filter create(long capacity, double falsePositiveRate) {
            return Filter.counting(capacity, falsePositiveRate);
        }

        @Override
        public long bytes(long capacity, double falsePositiveRate) {
            return CountingFilter.bytes(capacity, falsePositiveRate);
        }
    },

    /** A {@link DeletingFilter} of fingerprints: far smaller than {@link #COUNTING}, but its writers take turns. */
    CUCKOO {
        @Override
        public Filter create(long capacity, double falsePositiveRate) {
            return Filter.cuckoo(capacity, falsePositiveRate);
        }

        @Override
        public long bytes(long capacity, double falsePositiveRate) {
            return CuckooLayout.bytes(capacity, falsePositiveRate);
        }
    };

    /** Creates a filter that stays within the false-positive rate until it holds {@code capacity} keys. */
    public abstract Filter create(long capacity, double falsePositiveRate);

    /** Returns the memory that {@link #create} would take, even if that is more than {@link Filter#MAX_BYTES}. */
    public abstract long bytes(long capacity, double falsePositiveRate);

    /** Tells whether {@link #create} gives a {@link DeletingFilter}. */
    public boolean deletes() {
        return this != BLOOM;
    }
}
