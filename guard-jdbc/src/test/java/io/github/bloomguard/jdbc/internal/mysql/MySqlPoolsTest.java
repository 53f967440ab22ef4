package io.github.bloomguard.jdbc.internal.mysql;

import io.github.bloomguard.jdbc.PoolsContract;
import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.MySqlServer;

class MySqlPoolsTest extends PoolsContract {

    @Override
    protected TestDatabase createDatabase() {
        return new TestDatabase(MySqlServer.shared().createDatabase());
    }
}
