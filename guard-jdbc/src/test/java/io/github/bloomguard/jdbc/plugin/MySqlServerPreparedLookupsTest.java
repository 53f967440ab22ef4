package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class MySqlServerPreparedLookupsTest extends MySqlLookupsTest {

    @Override
    TestDatabase createDatabase() {
        return mySql("&useServerPrepStmts=true");
    }
}
