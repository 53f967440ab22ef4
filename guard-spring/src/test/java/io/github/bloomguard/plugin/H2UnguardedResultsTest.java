package io.github.bloomguard.plugin;

class H2UnguardedResultsTest extends UnguardedResultsContract {
    @Override
    Database createDatabase() {
        return Database.h2();
    }
}
