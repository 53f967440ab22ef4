package io.github.bloomguard;

/** Where guards keep their filters: {@link #MEMORY}, or a store that implements {@code spi.FilterStore}, as Redis's does. */
public interface Store {

    /** Each guard's own filter, on the heap. */
    Store MEMORY = new Store() {
        @Override
        public String toString() {
            return "MEMORY";
        }
    };
}
