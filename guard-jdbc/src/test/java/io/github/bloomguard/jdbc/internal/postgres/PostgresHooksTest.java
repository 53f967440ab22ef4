package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.WriteHooksContract;
import io.github.bloomguard.servers.PostgresServer;

class PostgresHooksTest extends WriteHooksContract {

    @Override
    protected TestDatabase createDatabase() {
        return new TestDatabase(PostgresServer.shared().createDatabase());
    }

    @Override
    protected boolean allowOpenTransactions() {
        PostgresServer.shared().allowLeases(database.url());
        return true;
    }
}
