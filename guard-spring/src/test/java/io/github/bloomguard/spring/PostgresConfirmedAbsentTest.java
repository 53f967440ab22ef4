package io.github.bloomguard.spring;

import io.github.bloomguard.servers.PostgresServer;

class PostgresConfirmedAbsentTest extends ConfirmedAbsentContract {
    @Override
    String createDatabase() {
        return PostgresServer.shared().createDatabase();
    }
}
