package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.PoolsContract;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;

class PostgresPoolsTest extends PoolsContract {

    @Override
    protected TestDatabase createDatabase() {
        return new TestDatabase(PostgresServer.shared().createDatabase());
    }
}
