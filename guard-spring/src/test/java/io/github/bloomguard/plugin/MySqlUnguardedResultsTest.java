package io.github.bloomguard.plugin;

class MySqlUnguardedResultsTest extends UnguardedResultsContract {
    /** At REPEATABLE READ no method is trusted, so none could be trusted wrongly. */
    @Override
    Database createDatabase() {
        return Database.mySqlAtReadCommitted();
    }
}
