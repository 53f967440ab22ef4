package io.github.bloomguard.spi;

import io.github.bloomguard.GuardSettings;

/**
 * What a store needs of the guard whose filter it keeps.
 *
 * @param listener the one to attach to the feed. It passes what it hears on to the store.
 * @param buildRequest has {@link StoredFilter#build} called soon
 */
public record GuardContext(
        String name,
        GuardSettings settings,
        KeySource source,
        ChangeFeed feed,
        ChangeFeed.Listener listener,
        Runnable buildRequest) {

    public void attachFeed() throws Exception {
        feed.attach(listener);
    }

    public void requestBuild() {
        buildRequest.run();
    }

    /** The same guard with its keys read from elsewhere. */
    public GuardContext withSource(KeySource other) {
        return new GuardContext(name, settings, other, feed, listener, buildRequest);
    }
}
