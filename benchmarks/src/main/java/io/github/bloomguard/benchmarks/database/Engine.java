package io.github.bloomguard.benchmarks.database;

/** A kind of database: its throwaway servers, its SQL and the targets that hold on it. */
public interface Engine {
    /** What a server is set up for. */
    enum Use {
        /** Many connections whose work is counted, and no waiting for the disk. */
        LOOKUPS,
        /** Commits that wait for the disk. */
        WRITES,
        /** Reads of whole tables. */
        SCANS
    }

    Server start(Use use);

    /** Whether the hooks grant leases, and offer a trigger for each statement. */
    boolean isPostgres();

    /** The most server time that a guarded flood may take, over an unguarded one's. */
    double floodTarget();

    /** The least speed of single inserts into a watched table, over an unwatched one's. */
    double insertTarget();

    /** An item of a FROM clause whose column {@code n} counts from one number to the other. */
    String series(int first, int last);

    /** The definition of a primary key {@code id} that the server fills. */
    String generatedId();

    /** What follows a table's columns so that an update finds room on its row's page. */
    String roomForUpdates();

    /** An expression for a text that no row has. */
    String newKey();

    /** The statement that readies a table which has just been filled. */
    String analyze(String table);
}
