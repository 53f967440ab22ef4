package io.github.bloomguard.spring;

import io.github.bloomguard.servers.PostgresServer;

class PostgresReplayTest extends ReplayContract {
    @Override
    String createDatabase() {
        return PostgresServer.shared().createDatabase();
    }
}
