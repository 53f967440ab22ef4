package io.github.bloomguard.plugin;

class PostgresTransactionalServiceTest extends TransactionalServiceContract {
    @Override
    Database createDatabase() {
        return Database.postgres();
    }
}
