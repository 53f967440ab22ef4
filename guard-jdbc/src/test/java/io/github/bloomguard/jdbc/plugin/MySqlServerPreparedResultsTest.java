package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class MySqlServerPreparedResultsTest extends MySqlResultsTest {

    @Override
    TestDatabase createDatabase() {
        return mySql("&useServerPrepStmts=true");
    }
}
