package io.github.bloomguard.jdbc;

/** Where the library may install its write hooks by itself. */
public enum InitializeSchema {
    /** Only on H2 in this JVM. */
    EMBEDDED,
    /** On every database. */
    ALWAYS,
    /** Nowhere: the hooks must be in place already. */
    NEVER
}
