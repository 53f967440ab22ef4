package io.github.bloomguard.benchmarks.database;

import java.sql.SQLException;
import java.util.Map;

/** A server's own account of what the applications' user has it do. */
public interface Statistics extends AutoCloseable {
    /** How every lookup begins, by which the counts tell it from other statements. */
    String LOOKUP_START = "SELECT name FROM ";

    /** Counts from zero. */
    void reset() throws SQLException;

    /** Returns the database of each connection, by the id of the process or thread that serves it. */
    Map<Integer, String> backends() throws SQLException;

    /** Returns the statements in a database since the reset, with no processor time. */
    Work statements(String database) throws SQLException;

    @Override
    void close() throws SQLException;
}
