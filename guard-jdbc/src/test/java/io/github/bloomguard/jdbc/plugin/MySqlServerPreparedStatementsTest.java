package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class MySqlServerPreparedStatementsTest extends MySqlStatementsTest {

    @Override
    TestDatabase createDatabase() {
        return mySql("&useServerPrepStmts=true");
    }
}
