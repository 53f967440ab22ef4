package io.github.bloomguard.plugin;

class H2TransactionalServiceTest extends TransactionalServiceContract {
    @Override
    Database createDatabase() {
        return Database.h2();
    }
}
