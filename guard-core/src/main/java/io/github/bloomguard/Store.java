package io.github.bloomguard;

/** Where guards keep their filters. */
@FunctionalInterface
public interface Store {
    /** Each guard's own filter, on the heap. */
    Store MEMORY = MemoryFilter::new;

    /**
     * Prepares a guard's filter, without building it.
     *
     * @throws GuardException if this store cannot be right with the guard's settings or feed
     */
    StoredFilter open(Owner guard);

    /** The guard that a filter belongs to. It is the listener to attach to the feed, and passes on what it hears. */
    interface Owner extends ChangeFeed.Listener {

        String name();

        GuardSettings settings();

        KeySource source();

        ChangeFeed feed();

        /** Has {@link StoredFilter#build} called soon. */
        void requestBuild();
    }
}
