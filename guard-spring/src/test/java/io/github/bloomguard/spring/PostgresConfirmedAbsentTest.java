package io.github.bloomguard.spring;

import io.github.bloomguard.servers.PostgresServer;

class PostgresConfirmedAbsentTest extends ConfirmedAbsentContract {
    @Override
    String createDatabase() {
        // A superuser's installation grants leases, without which a million lookups would each wait for a sync.
        return PostgresServer.shared().adminUrl(PostgresServer.shared().createDatabase());
    }
}
