package io.github.bloomguard.filter;

/** A filter that can take in all keys of another, so that its parts can be built apart. */
public interface MergeableFilter extends Filter {

    /**
     * Creates an empty filter of this size and with this salt. To get one in another process, send it there as a {@link
     * FilterFile}.
     */
    MergeableFilter emptyCopy();

    /**
     * Makes this filter the union of both. Either may be in use: every key that the other had before this call is added.
     *
     * @throws IllegalArgumentException unless both descend from one filter, by {@link #emptyCopy} or through a file
     */
    void merge(MergeableFilter other);
}
