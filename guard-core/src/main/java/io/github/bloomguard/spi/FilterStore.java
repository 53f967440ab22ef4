package io.github.bloomguard.spi;

import io.github.bloomguard.Store;

/** A store other than the heap. */
@FunctionalInterface
public interface FilterStore extends Store {

    /**
     * Prepares a guard's filter, without building it.
     *
     * @throws io.github.bloomguard.GuardException if this store cannot be right with the guard's settings or feed
     */
    StoredFilter open(GuardContext guard);
}
