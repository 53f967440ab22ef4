package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class MySqlServerPreparedTrafficTest extends MySqlTrafficTest {

    @Override
    TestDatabase createDatabase() {
        return mySql("&useServerPrepStmts=true");
    }
}
