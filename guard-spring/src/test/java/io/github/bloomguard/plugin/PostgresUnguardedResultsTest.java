package io.github.bloomguard.plugin;

class PostgresUnguardedResultsTest extends UnguardedResultsContract {
    @Override
    Database createDatabase() {
        return Database.postgres();
    }
}
