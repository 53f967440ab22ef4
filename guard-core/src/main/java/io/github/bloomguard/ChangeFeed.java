package io.github.bloomguard;

/** The write hooks of a table: they report every key written, or else that they may have missed one. */
public interface ChangeFeed extends AutoCloseable {

    /**
     * Checks that the table can be guarded and starts reporting. Called before every scan, always with the same
     * listener. If reporting had a gap, the listener must have heard of it before {@link #confirm} vouches again.
     *
     * @throws GuardException if the user must mend something; any other exception is taken to be passing
     */
    void attach(Listener listener) throws Exception;

    /** Returns once each write is either visible to a scan that starts now, or was not yet reported at this call. */
    void awaitEarlierWriters() throws Exception;

    /** Called after a scan. Throws unless reporting has had no gap from {@link #attach} until now. */
    void verify() throws Exception;

    /**
     * Makes sure that every key which a caller could see at this call has been reported. Never throws.
     *
     * @param transaction {@code NONE}, {@code READ_ONLY} or {@code READ_WRITE}
     * @return {@link Verdict#ABSENT} if so, and otherwise why the lookup must go through
     */
    Verdict confirm(Transaction transaction);

    @Override
    void close();

    /** Hears from the hooks, on any thread. Its methods are quick and never throw. */
    interface Listener {

        /** A row with this canonical key was written. It does no harm if the write is rolled back. */
        void written(Object key);

        /** A key may have gone unreported. The reason is logged, so it must hold no key. */
        void lost(String reason);
    }
}
